#include <fmt/format.h>

#include "model/scenario.hpp"
#include "results/saved_run.hpp"
#include "sweep/format_1.hpp"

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

}  // namespace

SweepFolder::SweepFolder(const Path& path, const Plan& plan, bool force)
    : folder_(path, sweep_folder, force, [&] { return contents_of(path, plan); }) {
  const bool upgrades = folder_.contents() == Contents::same_result && !has_cells_of_format_1(plan);
  const NewIds new_ids = upgrades ? ids_that_carry_over(Store(path, Store::Access::read)) : NewIds();

  // A new store is drafted too, so that no kill can leave a sweep.db without its plan.
  if (folder_.contents() != Contents::same_result) std::ignore = Store(folder_.draft(), plan);
  write_file(folder_.draft() / "scenario.json", plan.document);
  write_attachments(plan.attachments, folder_.draft());
  folder_.commit();
  store_.emplace(path, plan, new_ids);
}

void refuse_short_runs(const Plan& plan, const Document& document, const Path& folder) {
  const auto needed = [](const Cell& cell) { return cell.risks.needed_by_faults; };
  if (needed(std::ranges::max(plan.cells, {}, needed)) == Time{}) return;
  const std::set<std::string> begun = cells_begun_in(folder);
  const Cell& worst = *std::ranges::max_element(
      plan.cells, {}, [&](const Cell& cell) { return begun.contains(cell.id) ? Time{} : needed(cell); });
  if (begun.contains(worst.id) || needed(worst) == Time{}) return;
  throw BadInput(fmt::format(
      "{}: one strike of a recurring fault lasts {}, which is over a tenth of a run of {}. Such runs end "
      "before their faults "
      "do, and show far too little of them. The sweep needs a duration of at least {}{}",
      document.locate("duration"), format_duration(needed(worst) / lengths_a_run),
      format_duration(worst.duration), format_duration(needed(worst)),
      needed(worst) > longest_time
          ? R"(, which is past the limit of 100d; give the fault an "at", to see what one strike does)"
          : ""));
}

}  // namespace gapsim
