// The part of Monitor that opens and closes gaps, and finds their causes.
#include "monitor/monitor.hpp"
#include "monitor/recovery_tracker.hpp"
#include "monitor/sight.hpp"

namespace gapsim {

void Monitor::note_faults(const CacheUpdate& update) {
  const LinkId link = algorithm_->topology().link_into(update.node, update.port);
  const bool may_end_gap = gap_ && gap_->cause != Cause::holders_elsewhere && update.tokens != 0;
  if (may_end_gap && update.after_loss && recovery_->is_cut_off(link)) gap_->cause = Cause::fault;
  if (scenario_->radio) {
    if (may_end_gap && gap_->cause == Cause::token_in_flight && news_collided_[link])
      gap_->cause = Cause::collision;
    news_collided_[link] = false;
  }
  recovery_->on_delivery(link);
  if (!update.garbled) return;
  recovery_->on_garbled(now_, link);
  destabilize();
}

bool Monitor::last_move_was_misled() const {
  const NodeId mover = last_move_.node;
  const View truth{mover, last_move_.before,
                   std::span(last_move_.neighbours).first(algorithm_->topology().degree(mover))};
  return last_move_.rule != 0 && !contains(algorithm_->evaluate(truth).enabled, last_move_.rule);
}

Cause Monitor::cause_of_new_gap() const {
  if (state_.counts().holders > 0 && !algorithm_->declared().reads_zones) return Cause::holders_elsewhere;
  if (stage_ != Stage::stabilized) return stage_ == Stage::starting ? Cause::not_stabilized : Cause::fault;
  if (!last_move_was_misled()) return Cause::token_in_flight;
  if (recovery_ && recovery_->is_cut_off(algorithm_->topology().link_into(last_move_.node, last_move_.suspect)))
    return Cause::fault;
  return last_move_.suspect == right_port && algorithm_->topology().is_ring() &&
                 algorithm_->declared().handover == Handover::on_acknowledgement
             ? Cause::stale_acknowledgement
             : Cause::stale_cache;
}

Cause Monitor::cause_of_lost_update() const {
  if (recovery_ && recovery_->any_cut_off()) return Cause::fault;
  return std::ranges::count(news_collided_, true) > 0 ? Cause::collision : Cause::message_lost;
}

void Monitor::follow_gap() {
  const bool is_gap = property_.shows(Violation::gap, state_.counts());
  if (is_gap) return gap_ ? note_unheld_zones() : open_gap();
  if (!gap_) return;
  const auto ends_it = [&](const Touched& touched) {
    return state_.tokens(touched.node) != 0 && bears_on_gap(touched.node);
  };
  close_gap(algorithm_->real_node(std::ranges::find_if(touched_, ends_it)->node));
}

void Monitor::note_unheld_zones() {
  if (is_in_gap_.empty()) return;
  const auto note = [&](ZoneId zone) {
    if (is_in_gap_[zone] || sight_->has_holder(zone)) return;
    is_in_gap_[zone] = true;
    gap_->zones.push_back(zone);
  };
  for (ZoneId zone = 0; now_ == Time{} && zone < is_in_gap_.size(); ++zone) note(zone);
  for (const Touched& touched : touched_)
    std::ranges::for_each(algorithm_->zones()->of(algorithm_->real_node(touched.node)), note);
}

bool Monitor::bears_on_gap(NodeId stop) const {
  return is_in_gap_.empty() || std::ranges::any_of(algorithm_->zones()->of(algorithm_->real_node(stop)),
                                                   [&](ZoneId zone) { return is_in_gap_[zone]; });
}

void Monitor::open_gap() {
  gap_ = OpenGap{{.from = now_, .cause = cause_of_new_gap()}};
  note_unheld_zones();
  if (now_ == Time{}) return;
  // A node's first entry says what it held before this instant; later ones tell of what lasted no time.
  std::optional<NodeId> previous;
  for (const auto& [node, before] : touched_) {
    if (node != previous && before != 0 && bears_on_gap(node)) gap_->last_holder = algorithm_->real_node(node);
    previous = node;
  }
}

void Monitor::close_gap(std::optional<NodeId> next_holder) {
  OpenGap gap = std::exchange(gap_, std::nullopt).value();
  gap.to = now_;
  gap.next_holder = next_holder;
  std::ranges::sort(gap.zones);
  for (const ZoneId zone : gap.zones) is_in_gap_[zone] = false;
  ++summary_.gap_count;
  if (gap.while_stabilized) ++summary_.gap_count_stabilized;
  ++summary_.gaps_by_cause.at(static_cast<std::size_t>(gap.cause));
  if (!summary_.longest_gap || gap.duration() > summary_.longest_gap->duration()) summary_.longest_gap = gap;
  for (Observer* observer : observers_) observer->on_gap(gap);
}

}  // namespace gapsim
