// A result that cannot be replayed keeps its words in its folder, for its page.
#pragma once

#include "words/narrative.hpp"

namespace gapsim {

struct KeptNarrative {
  Narrative narrative;
  std::string command;  ///< The one that made the result. If it is empty, that runs the folder's scenario.
};

void write_narrative(const KeptNarrative& kept, const Path& folder);

/// Throws BadInput if the file is missing.
KeptNarrative read_narrative(const Path& folder);

}  // namespace gapsim
