#include "report/recorder.hpp"

#include <nlohmann/json.hpp>

#include "model/process.hpp"
#include "results/saved_run.hpp"
#include "transform/draw_start.hpp"

namespace gapsim {

Recorder::Recorder(const TimedScenario& scenario, std::span<const KeptPart> parts)
    : scenario_(&scenario), holdings_(*scenario.algorithm, [this](const Holding& holding) {
        for (Detail& detail : overlapping({holding.from, holding.to})) detail.holdings.push_back(holding);
      }) {
  for (const KeptPart& part : parts) details_.push_back({part});
  Start start = draw_start(scenario);
  const Topology& topology = scenario.topology();
  for (NodeId id = 0; id < topology.size(); ++id) {
    const Process node(*scenario.algorithm, id, start.states[id],
                       {&start.caches[topology.link_from(id, 0)], topology.degree(id)});
    nodes_.push_back({id, node.self, {node.caches.begin(), node.caches.end()}, node.evaluation.tokens});
  }
}

Recorder::Detail* Recorder::reach(Time now) {
  for (; begun_ < details_.size() && details_[begun_].window.from <= now; ++begun_) {
    details_[begun_].start = nodes_;
    for (const Node& node : nodes_) keep(node);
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

void Recorder::on_cache_update(const CacheUpdate& update, const View& view) {
  add(update.time, Kind::cache, update.port, view, update.tokens);
}

void Recorder::on_move(const Move& move, const View& view) {
  add(move.time, move.misled ? Kind::misled_move : Kind::move, move.rule, view, move.tokens);
}

void Recorder::on_fault_effect(const FaultEffect& effect, const View& view) {
  // A fault is announced just before the first of its effects.
  const FaultKind kind = fault_kinds_.try_emplace(effect.fault, latest_fault_).first->second;
  if (kind != FaultKind::outage) {
    return add(effect.time, effect.begins ? Kind::fault_begins : Kind::fault_ends, static_cast<unsigned>(kind),
               view, effect.tokens, effect.down);
  }
  add(effect.time, effect.begins ? Kind::link_cut : Kind::link_back, effect.port, view, effect.tokens,
      effect.down);
  const LinkId link = scenario_->topology().link_from(effect.node, effect.port);
  if (effect.begins) {
    cut_since_.emplace(link, effect.time);
  } else {
    add({link, {cut_since_.extract(link).mapped(), effect.time}});
  }
}

/// They are put into words only at the end.
void Recorder::keep(const Node& node) const {
  StateTable* table = scenario_->algorithm->table();
  if (table == nullptr) return;
  table->keep(node.self);
  for (const State cached : node.caches) table->keep(cached);
}

void Recorder::add(const Cut& cut) {
  for (Detail& detail : overlapping(cut.window)) detail.cuts.push_back(cut);
}

void Recorder::add(Time time, Kind kind, unsigned note, const View& view, TokenSet tokens, bool down) {
  Detail* detail = reach(time);
  nodes_[view.id] = {view.id, view.self, {view.neighbours.begin(), view.neighbours.end()}, tokens, down};
  if (detail == nullptr) return;
  keep(nodes_[view.id]);
  detail->events.push_back({time, kind, note, nodes_[view.id]});
  if (detail->events.size() > 2 * detail->most_rows) detail->trim();
}

void Recorder::on_message(LinkId link, const Message& message) {
  for (Detail& detail : overlapping({message.entered, message.due + Time{1}})) {
    if (StateTable* table = scenario_->algorithm->table()) table->keep(message.state);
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
  std::vector<Time> times;
  for (const Event& event : events) times.push_back(event.time);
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

  Json pack(const Detail& detail) {
    const auto rows = [&](const auto& items, const auto& row_of) {
      last_ = detail.window.from;
      Json list = Json::array();
      for (const auto& item : items) list.push_back(row_of(item));
      return list;
    };
    return {
        {"from", detail.window.from.count()},
        {"to", detail.window.to.count()},
        {"start", rows(detail.start, [&](const Node& node) { return followed_by(row(), node); })},
        {"changes", rows(detail.events,
                         [&](const Event& event) {
                           return followed_by(row(wait(event.time), event.node.id, event.kind, event.note),
                                              event.node);
                         })},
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
        {"cuts",
         rows(detail.cuts,
              [&](const Cut& cut) { return row(cut.link, cut.window.from.count(), cut.window.to.count()); })},
        {"holdings", rows(detail.holdings, [&](const Holding& holding) {
           return row(holding.node, holding.token, holding.from.count(), (holding.to - holding.from).count());
         })}};
  }

 private:
  using Row = std::vector<std::int64_t>;
  enum class Fate : std::uint8_t { arrives, lost, garbled, copy, in_flight, discarded, collided };

  static Row row(auto... cells) { return {static_cast<std::int64_t>(cells)...}; }

  Row followed_by(Row first, const Node& node) {
    const auto& [id, self, caches, tokens, down] = node;
    first.insert(first.end(), {number(self), tokens, down ? 1 : 0});
    for (const State cached : caches) first.push_back(number(cached));
    return first;
  }

  Time::rep wait(Time time) { return (time - std::exchange(last_, time)).count(); }

  std::int64_t number(State state) {
    const auto [entry, is_new] = numbers_.try_emplace(state, std::ssize(texts_));
    if (is_new) texts_.push_back(format_state(*scenario_->algorithm, state));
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
  Time last_{};
};

Json Recorder::json() const {
  Packer packer(*scenario_);
  Json json{{"details", Json::array()}};
  for (const Detail& detail : details_) json["details"].push_back(packer.pack(detail));
  json["states"] = packer.states();
  return json;
}

}  // namespace gapsim
