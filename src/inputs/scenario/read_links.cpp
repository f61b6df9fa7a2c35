#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>

#include "scenario/sections.hpp"

namespace gapsim {
namespace {

constexpr std::array<std::string_view, 2> models{"independent", "burst"};

constexpr Range<Time> burst_durations{std::chrono::milliseconds{1}, longest_time};

void read_timed_bursts(const Field& length, Probability mean, LinkLaw& law) {
  const std::optional<Time> duration = length.duration(burst_durations);
  if (!duration || !mean.possible() || mean.value() == 1) return;
  law.loss = Probability();
  law.timed_bursts.emplace(mean, *duration);
}

void read_loss(const Field& field, const Algorithm* algorithm, LinkLaw& law) {
  law.has_loss_of_site = false;
  law.by_distance.reset();
  law.bursts.reset();
  law.timed_bursts.reset();
  if (!field.is_object()) {
    law.loss = field.probability(0).value_or(Probability());
    return;
  }
  if (field["by_distance"].given()) {
    law.by_distance = read_loss_curve(field["by_distance"], algorithm);
    if (law.by_distance)
      law.loss =
          Probability(std::ranges::max(law.by_distance->points, {}, &std::pair<double, double>::second).second);
    return;
  }
  const bool bursts = field["model"].choice(models, field["burst_length"].given() ? 1 : 0) == 1;
  const std::optional<Probability> mean = field["mean"].probability();
  const Field burst_length = field["burst_length"];
  law.loss = mean.value_or(Probability());
  // Independent loss may have a length too, so that a sweep over the model can leave it in place.
  if (burst_length.is_text()) return read_timed_bursts(burst_length, bursts ? law.loss : Probability(), law);
  const std::optional<double> length =
      bursts || burst_length.given() ? burst_length.number({1, 1e9}) : std::nullopt;
  if (!bursts || !mean || !length) return;
  // Bursts are separated by one arrival at least.
  if (const double most = *length / (*length + 1); mean->value() > most + 1e-12) {
    burst_length.refuse(fmt::format(
        "bursts of {} cannot lose {:g} of the messages, only up to {:.4g}; make them longer or lower the mean",
        *length, mean->value(), most));
    return;
  }
  law.bursts.emplace(*mean, *length);
}

/// For the links that have no override.
void take_loss_of_site(const Field& field, const Site& site, bool is_logged, LinkLaw& law) {
  constexpr std::string_view remedy = R"(give the topology "columns": {"loss": false})";
  if (is_logged)
    return field["trace"].warn(
        fmt::format("its loss takes the place of that in the network's file; to say so, {}", remedy));
  if (field["loss"].given() && field["loss"].json() != 0)
    field["loss"].refuse(
        fmt::format("the network's file gives each link's loss; leave this key out, or {}", remedy));
  law.has_loss_of_site = true;
  law.loss = Probability(std::ranges::max(site.losses));
}

/// Which of the two a trace leaves nothing to say about.
struct Logged {
  bool loss = false;
  bool delay = false;
};

/// `links` are an override's, or none for all.
Logged logged_by(const LinkLaw& law, const Algorithm* algorithm, std::span<const LinkId> links) {
  if (!law.trace) return {};
  const auto lacks_rows = [&](LinkId link) { return law.trace->rows_of(*algorithm, link).empty(); };
  const bool partial =
      algorithm != nullptr && (links.empty() ? !links_without_rows(*law.trace, *algorithm).empty()
                                             : std::ranges::any_of(links, lacks_rows));
  return {law.trace->rows->has_loss && !partial, law.trace->rows->has_delay && !partial};
}

void refuse_what_is_logged(const Field& field, Logged logged) {
  for (const auto& [key, is_logged] : {std::pair{"loss", logged.loss}, {"delay", logged.delay}}) {
    if (!is_logged || !field[key].given()) continue;
    field[key].refuse(
        field["trace"].given()
            ? fmt::format("a trace gives {} here; leave this key out",
                          logged.loss && logged.delay ? "both loss and delay" : fmt::format("the {}", key))
            : "the other links follow a trace, so this one can only have another trace");
  }
}

void refuse_what_a_radio_lacks(const Field& field, bool is_override, const LinkLaw& law) {
  if (field["delay"].given())
    field["delay"].refuse("with a radio a frame takes radio.airtime; leave this key out");
  for (const char* key : {"capacity", "order", "duplication"}) {
    if (field[key].given())
      field[key].refuse("a radio sends one frame at a time, and each once; leave this key out");
  }
  if (is_override && field["when_busy"].given())
    field["when_busy"].refuse("a node has one transmitter, so this is the same for all of its links");
  if (field["trace"].given() && law.trace && law.trace->rows->has_delay)
    field["trace"].warn("only the log's losses are used, since the radio sets the delays");
}

/// An override, which has `links`, reads only the keys that it has and keeps the rest of `law`.
void read_law(const Field& field, const TimedScenario& scenario, std::optional<std::span<const LinkId>> links,
              LinkLaw& law) {
  const auto wanted = [&](const char* key) { return field[key].given() || !links; };
  const bool on_platform = scenario.platform.has_value();
  for (const char* key : {"delay", "trace"}) {
    if (field[key].given() && on_platform)
      field[key].refuse("with a platform, delays come from SimGrid; leave this key out");
  }
  const bool inherits_no_delay = logged_by(law, scenario.algorithm.get(), {}).delay;
  if (field["trace"].given()) law.trace = read_trace(field["trace"], scenario.algorithm.get());
  const Logged logged = logged_by(law, scenario.algorithm.get(), links.value_or(std::span<const LinkId>()));
  if (!on_platform) refuse_what_is_logged(field, logged);
  if (scenario.radio) refuse_what_a_radio_lacks(field, links.has_value(), law);
  const Site* site = scenario.algorithm ? scenario.algorithm->site() : nullptr;
  if (!links && site != nullptr && !site->losses.empty()) {
    take_loss_of_site(field, *site, logged.loss, law);
  } else if (wanted("loss") && !logged.loss) {
    read_loss(field["loss"], scenario.algorithm.get(), law);
  }
  if (!on_platform && !scenario.radio && !logged.delay && (wanted("delay") || inherits_no_delay))
    law.delay = read_delay(field["delay"]);
  if (wanted("when_busy")) law.when_busy = field["when_busy"].choice<WhenBusy>({"defer", "drop"});
  if (field["capacity"].given())
    law.capacity = static_cast<unsigned>(field["capacity"].whole({1, 1000}).value_or(1));
  if (field["order"].given()) law.order = static_cast<Order>(field["order"].choice(order_names, 0).value_or(0));
  if (on_platform && law.queues() && field["capacity"].given())
    field["capacity"].refuse("on a platform a link carries one message at a time");
  if (field["duplication"].given())
    law.duplication = field["duplication"].probability().value_or(Probability());
  if (field["corruption"].given()) law.corruption = field["corruption"].probability().value_or(Probability());
}

/// Of the slowest link with this law. A lost message blocks a link just as long as one that arrives.
Time mean_delay_of(const LinkLaw& law) {
  if (!law.trace || !law.trace->rows->has_delay) return law.delay ? law.delay->mean() : Time{};
  Wide slowest_ns = 0;
  for (const auto& [ends, rows] : law.trace->rows->by_ends) {
    Wide total_ns = 0;
    for (const TraceRow& row : rows) total_ns += static_cast<Wide>(row.delay.count());
    slowest_ns = std::max(slowest_ns, total_ns / rows.size());
  }
  return Time{static_cast<Time::rep>(slowest_ns)};
}

}  // namespace

void read_links(const Field& field, TimedScenario& scenario) {
  // A trace or a platform overrules this. On a platform a message is under way until SimGrid says otherwise.
  scenario.links.delay = constant_delay(scenario.radio ? scenario.radio->airtime : longest_time);
  read_law(field, scenario, std::nullopt, scenario.links);
  for (const Field& item : field["overrides"].items(R"(a list such as [{"between": [1, 2], "loss": 0.5}])")) {
    const std::vector<LinkId> links = read_link_or_pair(item, scenario.algorithm.get());
    LinkLaw law = scenario.links;
    read_law(item, scenario, links, law);
    for (const LinkId link : links) {
      if (!scenario.overrides.emplace(link, law).second) item.refuse("this link has an override already");
      if (item["trace"].given() && law.trace && law.trace->rows_of(*scenario.algorithm, link).empty())
        item["trace"].refuse(
            fmt::format("the log has no rows from node {} on this link",
                        scenario.algorithm->name_of(scenario.algorithm->real_ends(link).first)));
    }
  }
  check_traces(field, scenario);
  check_link_lengths(field, scenario);
}

void check_timer(const Field& period, const TimedScenario& scenario) {
  if (scenario.platform || scenario.radio || scenario.send == SendPolicy::scripted) return;
  const auto spacing = [](const LinkLaw* law) { return mean_delay_of(*law) / law->capacity; };
  const Time slowest = spacing(std::ranges::max(scenario.laws(), {}, spacing));
  if (scenario.timer.period >= slowest) return;
  period.warn(fmt::format(
      "a link carries a message every {} on average, so a timer of {} is faster than it can carry, and gives "
      "fewer resends than it asks for; slow the timer, or raise links.capacity",
      describe_duration(slowest), format_duration(scenario.timer.period)));
}

}  // namespace gapsim
