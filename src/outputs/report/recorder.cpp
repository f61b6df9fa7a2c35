#include "report/recorder.hpp"

#include <nlohmann/json.hpp>

#include "environment/draw_start.hpp"
#include "results/saved_run.hpp"
#include "states/algorithm.hpp"
#include "system/lists.hpp"

namespace gapsim {

Recorder::Recorder(const TimedScenario& scenario, std::span<const KeptPart> parts)
    : Recorder(scenario, parts, draw_start(scenario)) {}

Recorder::Recorder(const TimedScenario& scenario, std::span<const KeptPart> parts, const Start& start)
    : scenario_(&scenario),
      unsafe_(scenario, start),
      holdings_(*scenario.algorithm, [this](const Holding& holding) {
        for (Detail& detail : overlapping({holding.from, holding.to})) detail.holdings.push_back(holding);
      }) {
  for (const KeptPart& part : parts) details_.push_back({part});
  std::vector<State> caches = start.caches;
  const Topology& topology = scenario.topology();
  for (NodeId id = 0; id < topology.size(); ++id) {
    const Process node(*scenario.algorithm, id, start.states[id],
                       {&caches[topology.link_from(id, 0)], topology.degree(id)});
    nodes_.push_back({id, node.self, {node.caches.begin(), node.caches.end()}, node.evaluation.tokens});
  }
}

Recorder::Detail* Recorder::reach(Time now) {
  for (; begun_ < details_.size() && details_[begun_].window.from <= now; ++begun_) {
    details_[begun_].start = nodes_;
    details_[begun_].unsafe = unsafe_.count();
    for (const Node& node : nodes_) {
      keep(node.self);
      for (const State cached : node.caches) keep(cached);
    }
    details_[begun_].counts[details_[begun_].window.from] = counts_;
  }
  return begun_ > 0 && now < details_[begun_ - 1].window.to ? &details_[begun_ - 1] : nullptr;
}

std::span<Recorder::Detail> Recorder::overlapping(Window window) {
  const auto first = std::ranges::partition_point(
      details_, [&](const Detail& detail) { return detail.window.to <= window.from; });
  return {first, std::find_if(first, details_.end(),
                              [&](const Detail& detail) { return detail.window.from >= window.to; })};
}

Time Recorder::wants_messages_from(Time now) const {
  const auto next =
      std::ranges::partition_point(details_, [&](const Detail& detail) { return detail.window.to <= now; });
  return next == details_.end() ? never : std::max(now, next->window.from);
}

void Recorder::on_cache_update(const CacheUpdate& update, const View& view) {
  add(update.time, Kind::cache, update.port, view, update.tokens);
}

void Recorder::on_move(const Move& move, const View& view) {
  add(move.time, move.misled ? Kind::misled_move : Kind::move, move.rule, view, move.tokens);
}

void Recorder::on_new_charge(const NewCharge& change, const View& view) {
  add(change.time, Kind::reading, 0, view, change.tokens);
}

void Recorder::on_fault_effect(const FaultEffect& effect, const View& view) {
  // A fault is announced just before the first of its effects.
  const FaultKind kind = fault_kinds_.try_emplace(effect.fault, latest_fault_).first->second;
  if (kind != FaultKind::outage) {
    return add(effect.time, effect.begins ? Kind::fault_begins : Kind::fault_ends, static_cast<unsigned>(kind),
               view, effect.tokens, effect.down);
  }
  const LinkId link = scenario_->topology().link_from(effect.node, effect.port);
  reach(effect.time);
  unsafe_.set_out(link, effect.begins);
  add(effect.time, effect.begins ? Kind::link_cut : Kind::link_back, effect.port, view, effect.tokens,
      effect.down);
  if (effect.begins) {
    cut_since_.emplace(link, effect.time);
  } else {
    add({link, {cut_since_.extract(link).mapped(), effect.time}});
  }
}

/// They are put into words only at the end.
void Recorder::keep(State state) const {
  if (StateTable* table = scenario_->algorithm->table()) table->keep(state);
}

void Recorder::add(const Cut& cut) {
  constexpr std::size_t most_elsewhere = 10'000;
  if (cuts_.size() < most_elsewhere || !overlapping(cut.window).empty()) cuts_.push_back(cut);
}

void Recorder::add(Time time, Kind kind, unsigned note, const View& view, TokenSet tokens, bool down) {
  Detail* detail = reach(time);
  Node& node = nodes_[view.id];
  Event event{.time = time,
              .kind = kind,
              .note = note,
              .node = view.id,
              .self = view.self,
              .tokens = tokens,
              .down = down};
  for (Port port = 0; port < node.caches.size(); ++port) {
    if (std::exchange(node.caches[port], view.neighbours[port]) == view.neighbours[port]) continue;
    unsafe_.set_cache(view.id, port, node.caches[port]);
    if (detail != nullptr) event.written.emplace_back(port, node.caches[port]);
  }
  if (node.self != view.self || node.down != down) unsafe_.set_node(view.id, view.self, down);
  std::tie(node.self, node.tokens, node.down) = std::tie(view.self, tokens, down);
  if (detail == nullptr) return;
  keep(event.self);
  for (const auto& [port, state] : event.written) keep(state);
  event.unsafe = unsafe_.count();
  detail->events.push_back(std::move(event));
  if (detail->events.size() > 2 * detail->most_rows) detail->trim();
}

void Recorder::on_message(LinkId link, const Message& message) {
  for (Detail& detail : overlapping({message.entered, message.due + Time{1}})) {
    keep(message.state);
    detail.messages.emplace_back(link, message);
    if (detail.messages.size() > 2 * detail.most_rows) detail.trim();
  }
}

void Recorder::on_counts(Time from, const Counts& counts) {
  Detail* detail = reach(from);
  const bool shows = level_of(*scenario_->algorithm, counts) != level_of(*scenario_->algorithm, counts_) ||
                     counts.true_holders != counts_.true_holders || counts.unsafe != counts_.unsafe;
  if (detail != nullptr && shows) detail->counts[from] = counts;
  counts_ = counts;
}

void Recorder::on_end(Time end) {
  reach(end);
  holdings_.on_end(end);
  for (const auto& [link, since] : cut_since_) add({link, {since, end}});
  for (Detail& detail : details_) detail.trim();
  std::erase_if(details_, [](const Detail& detail) { return detail.window.empty(); });
}

void Recorder::Detail::trim() {
  std::vector<Time> times = mapped(events, &Event::time);
  for (const auto& [link, message] : messages) times.push_back(message.entered);
  std::ranges::sort(times);
  if (times.size() > most_rows) window.to = std::clamp(times[most_rows], window.from, window.to);
  std::erase_if(events, [&](const Event& event) { return event.time >= window.to; });
  std::erase_if(messages, [&](const auto& sent) { return sent.second.entered >= window.to; });
  std::erase_if(holdings, [&](const Holding& holding) { return holding.from >= window.to; });
  counts.erase(counts.lower_bound(window.to), counts.end());
  std::ranges::sort(messages, {}, [](const auto& sent) { return std::pair(sent.second.entered, sent.first); });
}

/// Rows are short because they give each state by a number, and each time by the wait since the row before.
class Recorder::Packer {
 public:
  explicit Packer(const TimedScenario& scenario) : scenario_(&scenario) {}

  [[nodiscard]] const std::vector<std::string>& states() const { return texts_; }
  [[nodiscard]] const std::vector<State>& marks() const { return marks_; }

  Json pack(const Detail& detail) {
    const auto rows = [&](const auto& items, const auto& make_row) {
      last_ = detail.window.from;
      Json list = Json::array();
      for (const auto& item : items) list.push_back(make_row(item));
      return list;
    };
    return {{"from", detail.window.from.count()},
            {"to", detail.window.to.count()},
            {"unsafe", detail.unsafe},
            {"start", rows(detail.start, [&](const Node& node) { return row_of(node); })},
            {"changes", rows(detail.events, [&](const Event& event) { return row_of(event); })},
            {"messages", rows(detail.messages,
                              [&](const auto& sent) {
                                const auto& [link, message] = sent;
                                return row(wait(message.entered), link, (message.due - message.entered).count(),
                                           number(message.state), fate(message));
                              })},
            {"counts", rows(detail.counts,
                            [&](const auto& entry) {
                              return row(wait(entry.first), level_of(*scenario_->algorithm, entry.second),
                                         entry.second.true_holders, entry.second.unsafe);
                            })},
            {"holdings", rows(detail.holdings, [&](const Holding& holding) {
               return row(holding.node, holding.token, holding.from.count(),
                          (holding.to - holding.from).count());
             })}};
  }

 private:
  using Row = std::vector<std::int64_t>;
  enum class Fate : std::uint8_t { arrives, lost, garbled, copy, in_flight, discarded, collided };

  static Row row(auto... cells) { return {static_cast<std::int64_t>(cells)...}; }

  Row row_of(const Node& node) {
    Row cells = row(number(node.self), node.tokens, node.down);
    for (const State cached : node.caches) cells.push_back(number(cached));
    return cells;
  }

  Row row_of(const Event& event) {
    Row cells = row(wait(event.time), event.node, event.kind, event.note, event.unsafe);
    cells.insert(cells.end(), {number(event.self), event.tokens, event.down ? 1 : 0});
    for (const auto& [port, state] : event.written) cells.insert(cells.end(), {port, number(state)});
    return cells;
  }

  Time::rep wait(Time time) { return (time - std::exchange(last_, time)).count(); }

  std::int64_t number(State state) {
    const auto [entry, is_new] = numbers_.try_emplace(state, std::ssize(texts_));
    if (is_new) {
      texts_.push_back(format_state(*scenario_->algorithm, state));
      marks_.push_back(state % mark_count_);
    }
    return entry->second;
  }

  [[nodiscard]] Fate fate(const Message& message) const {
    if (message.due >= scenario_->duration) return Fate::in_flight;
    if (message.fate == Message::Fate::discarded) return Fate::discarded;
    if (message.fate == Message::Fate::collided) return Fate::collided;
    if (message.is_lost()) return Fate::lost;
    if (message.content != Message::Content::as_sent) return Fate::garbled;
    return message.is_copy() ? Fate::copy : Fate::arrives;
  }

  const TimedScenario* scenario_;
  std::map<State, std::int64_t> numbers_;
  std::vector<std::string> texts_;
  std::vector<State> marks_;
  std::size_t mark_count_ = lane_marks(*scenario_->algorithm).size();
  Time last_{};
};

Json Recorder::json() const {
  Packer packer(*scenario_);
  Json json{{"details", Json::array()}, {"cuts", Json::array()}};
  const Topology& topology = scenario_->topology();
  for (const auto& [link, window] : cuts_)
    json["cuts"].push_back(
        {topology.sender(link), topology.receiver(link), window.from.count(), window.to.count()});
  for (const Detail& detail : details_) json["details"].push_back(packer.pack(detail));
  json["states"] = packer.states();
  json["stateMarks"] = packer.marks();
  return json;
}

}  // namespace gapsim
