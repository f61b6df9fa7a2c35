#include <fmt/format.h>

#include "laws/claims.hpp"
#include "results/saved_run.hpp"
#include "sweep/earlier_formats.hpp"

namespace gapsim {
namespace {

Contents contents_of(const Path& path, const Plan& plan) {
  try {
    const Store store(path, Store::Access::read);
    return plan.continues(store.reread_plan().value_or(store.plan())) ? Contents::same_result
                                                                      : Contents::other_result;
  } catch (const NewerFormat&) {
    throw;
  } catch (const BadInput&) {
    return Contents::none;
  }
}

std::set<std::string> cells_begun_in(const Path& folder) {
  std::set<std::string> ids;
  if (!holds_result(folder, sweep_folder)) return ids;
  const Store store(folder, Store::Access::read);
  const Plan plan = store.reread_plan().value_or(store.plan());
  for (const Cell& cell : plan.cells) ids.insert(cell.id);
  return ids;
}

std::string faults_too_long(const Cell& cell) {
  const Time needed = cell.risks.needed_by_faults;
  return fmt::format(
      "one occurrence of a recurring fault lasts {}, which is over a tenth of a run of {}. Such runs end "
      "before "
      "their faults do, and show far too little of them. The sweep needs a duration of at least {}{}",
      format_duration(needed / lengths_a_run), format_duration(cell.duration), format_duration(needed),
      needed > longest_time
          ? fmt::format(R"(, which is past the limit of {}; give the fault an "at", to see what it does once)",
                        format_duration(longest_time))
          : "");
}

}  // namespace

SweepFolder::SweepFolder(const Path& path, const Plan& plan, bool force)
    : folder_(path, sweep_folder, force, [&] { return contents_of(path, plan); }) {
  const bool upgrades = folder_.contents() == Contents::same_result && !has_cells_of_earlier_format(plan);
  const NewIds new_ids = upgrades ? ids_that_carry_over(Store(path, Store::Access::read)) : NewIds();

  // A new store is drafted too, so that no kill can leave a sweep.db without its plan.
  if (folder_.contents() != Contents::same_result) std::ignore = Store(folder_.draft(), plan);
  write_file(folder_.draft() / "scenario.json", plan.document);
  write_attachments(plan.attachments, folder_.draft());
  folder_.commit();
  store_.emplace(path, plan, new_ids);
}

void refuse_unanswerable(const Plan& plan, const Document& document, const Path& folder) {
  const auto objection = [&](const Cell& cell) {
    return plan.targets ? plan.targets->objection_to(cell.risks) : "";
  };
  std::vector<const Cell*> doubtful;
  for (const Cell& cell : plan.cells) {
    if (cell.risks.needed_by_faults > Time{} || !objection(cell).empty()) doubtful.push_back(&cell);
  }
  if (doubtful.empty()) return;
  const std::set<std::string> begun = cells_begun_in(folder);
  std::erase_if(doubtful, [&](const Cell* cell) { return begun.contains(cell->id); });
  if (doubtful.empty()) return;
  const Cell& worst =
      *std::ranges::max(doubtful, {}, [](const Cell* cell) { return cell->risks.needed_by_faults; });
  throw BadInput(worst.risks.needed_by_faults > Time{}
                     ? fmt::format("{}: {}", document.locate("duration"), faults_too_long(worst))
                     : fmt::format("{}: {}", document.locate("sweep.target"), objection(worst)));
}

}  // namespace gapsim
