// A scenario's nodes as a folder of sources that builds alone.
#pragma once

#include "laws/scenario.hpp"
#include "system/file.hpp"

namespace gapsim {

struct Firmware {
  std::map<Path, std::string> files;  ///< By their paths within the folder.
  std::size_t vector_steps = 0;
  std::vector<std::string> warnings;  ///< Where the firmware will not do what the scenario simulates.
};

/// Throws BadInput that says why, if the scenario cannot be firmware.
Firmware make_firmware(const Scenario& scenario);

/// Other files in the folder stay. Without `force`, it throws BadInput before it would change any file.
void write_firmware(const Firmware& firmware, const Path& folder, bool force);

}  // namespace gapsim
