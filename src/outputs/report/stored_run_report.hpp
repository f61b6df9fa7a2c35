// The page of a run that is not replayed: one that was measured, or that an earlier release saved with another
// result.
#pragma once

#include "report/gap_list.hpp"
#include "report/overview.hpp"
#include "results/saved_run.hpp"
#include "words/narrative.hpp"

namespace gapsim {

void follow_tables(const SavedRun& run, Overview& overview, GapList& gaps);

/// The keys `faults` and `faultCount`, with the first faults if there are more than `most`.
Json faults_in_table(const SavedRun& run, std::size_t most);

/// The longest, if there are more than `most`.
Json intervals_in_table(const SavedRun& run, std::size_t most);

/// What the tables show, and what is missing.
Narrative narrate_tables(const SavedRun& run);

}  // namespace gapsim
