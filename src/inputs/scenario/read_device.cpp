// The `device` key: what all nodes have, and then each override in turn.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "scenario/sections.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

using enum Electrical::Kind;

/// One node's device, with the keys that are combined only once all are known.
struct DeviceDraft : Device {
  std::optional<Electrical> battery;  ///< An energy or a charge. Nothing on mains.
  std::optional<double> volts;
  std::optional<double> panel_watts;
  double efficiency = Harvest::Panel().efficiency;
  double harvest_share = 1;

  [[nodiscard]] Device finished() const {
    Device device = static_cast<const Device&>(*this);
    device.on_mains = !battery;
    if (battery) device.battery_joules = battery->value * (battery->kind == charge ? volts.value_or(0) : 1);
    if (harvest.panel) device.harvest.panel = {panel_watts.value_or(0), efficiency};
    device.harvest.share = harvest_share;
    if (device.on_mains) device.harvest = {};
    return device;
  }
};

// Each of these reads one key, and gives nothing if it is bad.

std::optional<double> read_power(const Field& field) { return read_electrical(field, power); }
std::optional<double> read_volts(const Field& field) { return read_electrical(field, voltage); }
std::optional<Time> read_wake_up(const Field& field) { return field.duration(any_duration, Time{}); }
std::optional<Time> read_interval(const Field& field) { return field.duration(positive_duration); }
std::optional<bool> read_flag(const Field& field) { return field.boolean(false); }

std::optional<double> read_message_energy(const Field& field) {
  const Json none = "0";
  return read_electrical(field.given() ? field : field.standing_for(none), energy);
}

/// Of the two keys that are read so, only the efficiency is read when it is missing.
std::optional<double> read_share(const Field& field) {
  const std::optional<Probability> share = field.probability(Harvest::Panel().efficiency);
  return share ? std::optional(share->value()) : std::nullopt;
}

std::optional<Probability> read_restart_at(const Field& field) {
  const std::optional<Probability> share = field.probability();
  if (share && share->value() < 0.001)
    return field.expect("a fraction of 0.1% or more, or the node would restart without end");
  return share;
}

std::optional<double> read_power_asleep(const Field& field) {
  constexpr double least_for_a_receiver = 5e-3;
  if (!field.given())
    return field.expect(
        R"(what the node draws while it sleeps, such as "56mW". Include its receiver, which always listens)");
  const std::optional<double> watts = read_power(field);
  if (watts && *watts < least_for_a_receiver)
    field.warn(
        "a node listens even while it sleeps, and a receiver draws 15 to 60 mW. If this leaves that out, the "
        "batteries last far less long than shown");
  return watts;
}

std::optional<std::optional<Electrical>> read_battery(const Field& field, bool has_voltage) {
  if (field.is("mains")) return std::optional<Electrical>();
  const std::optional<Electrical> written = parse_electrical(field.given() ? field.written() : "");
  const Electrical::Kind kind = has_voltage && !(written && written->kind == energy) ? charge : energy;
  const std::optional<double> value = read_electrical(field, kind, R"(; or "mains")");
  if (!value) return std::nullopt;
  return Electrical{kind, *value};
}

class DeviceReader {
 public:
  explicit DeviceReader(const TimedScenario& scenario)
      : algorithm_(scenario.algorithm.get()), duration_(scenario.duration) {
    drafts_.front().quiet_waking = algorithm_ != nullptr && algorithm_->declared().wakes_quietly;
  }

  Devices read(const Field& field) && {
    drafts_.front().quiet_waking = algorithm_ != nullptr && algorithm_->declared().wakes_quietly;
    read_keys(field);
    in_override_ = true;
    for (const Field& item :
         field["overrides"].items(R"(a list such as [{"nodes": [0], "battery": "mains"}])")) {
      give_each_its_own();
      nodes_ = read_overridden(item["nodes"]);
      read_keys(item);
    }
    const auto lacking = std::ranges::find_if(drafts_, lacks_voltage);
    if (lacking != drafts_.end() && drafts_.size() > 1)
      field.refuse(fmt::format("the battery of node {} is a charge, and it has no `voltage`",
                               name_of(static_cast<NodeId>(lacking - drafts_.begin()))));
    return Devices(mapped(drafts_, &DeviceDraft::finished));
  }

 private:
  /// Some keys are resolved only if they are given, so that stored runs are still found by their settings.
  enum class Read : bool { if_given, always };

  void read_keys(const Field& field) {
    set(field["wake_up"], Read::always, read_wake_up, &DeviceDraft::wake_up);
    set(field["power_awake"], Read::always, read_power, &DeviceDraft::awake_watts);
    set(field["power_asleep"], Read::always, read_power_asleep, &DeviceDraft::asleep_watts);
    set(field["message_energy"], Read::always, read_message_energy, &DeviceDraft::message_joules);
    set(field["receive_energy"], Read::if_given, read_message_energy, &DeviceDraft::receive_joules);
    has_voltage_ |= field["voltage"].given();
    const auto read_supply = [&](const Field& battery) { return read_battery(battery, has_voltage_); };
    set(field["battery"], Read::always, read_supply, &DeviceDraft::battery);
    set(field["voltage"], Read::if_given, read_volts, &DeviceDraft::volts);
    set(field["quiet_waking"], Read::if_given, read_flag, &DeviceDraft::quiet_waking);
    read_harvest(field["harvest"]);
    set(field["harvest_share"], Read::if_given, read_share, &DeviceDraft::harvest_share);
    set(field["restart_at"], Read::if_given, read_restart_at, &DeviceDraft::restart_at);
    set(field["read_every"], Read::if_given, read_interval, &DeviceDraft::read_every);
  }

  /// An override with no file keeps that of its nodes, and gives them another panel.
  void read_harvest(const Field& field) {
    if (!field.is_object() || names_attribute(field))
      return set(field, Read::if_given, read_listed_harvest, &DeviceDraft::harvest);
    if (field["file"].given() || !in_override_) {
      const std::optional<Harvest> harvest = read_harvest_file(field, duration_, first_day_);
      assign(nodes_, harvest, &DeviceDraft::harvest);
      lacks_a_file_ |= !harvest;
    }
    const bool takes_panel = !some_node([](const DeviceDraft& draft) { return !draft.harvest.panel; });
    set(field["panel"], Read::if_given, read_power, &DeviceDraft::panel_watts);
    set(field["efficiency"], takes_panel ? Read::always : Read::if_given, read_share, &DeviceDraft::efficiency);
    if (lacks_a_file_) return;
    const auto lacks_panel = [](const DeviceDraft& draft) { return draft.harvest.panel && !draft.panel_watts; };
    if (some_node(lacks_panel) && (!field["panel"].given() || names_attribute(field["panel"])))
      field["panel"].expect(R"(each panel's rated power, such as "20W", since the file gives an irradiance)");
    for (const char* key : {"panel", "efficiency"}) {
      if (field[key].given() && !takes_panel)
        field[key].refuse("applies only to a file of irradiance. To scale a power, give `harvest_share`");
    }
  }

  std::vector<NodeId> read_overridden(const Field& field) {
    constexpr std::string_view form = R"(a list of nodes, such as [0, 2], or "all")";
    if (field.is("all")) return numbers_below(static_cast<NodeId>(drafts_.size()));
    if (!field.given() || (field.is_list() && field.json().empty())) field.expect(form);
    std::vector<NodeId> nodes;
    for (const Field& item : field.items(form)) {
      if (const std::optional<NodeId> node = read_node(item, algorithm_); node && algorithm_ != nullptr)
        nodes.push_back(*node);
    }
    return nodes;
  }

  /// Sets one key for the nodes at hand, to one value or from a column.
  void set(const Field& field, Read when, const auto& read, auto member) {
    if (!field.given() && (in_override_ || when == Read::if_given)) return;
    if (!names_attribute(field)) return assign(nodes_, read(field), member);
    give_each_its_own();
    const std::vector<NodeId> empty = read_cells(
        field, algorithm_, nodes_,
        [&](const Field& cell, std::span<const NodeId> nodes) { assign(nodes, read(cell), member); });
    if (field["default"].given()) return assign(empty, read(field["default"]), member);
    if (!empty.empty() && !in_override_)
      field["default"].expect(
          fmt::format("a value for the empty cells, such as that of node {}", name_of(empty[0])));
  }

  void assign(std::span<const NodeId> nodes, const auto& value, auto member) {
    if (!value) return;
    for (const NodeId node : nodes) drafts_[node].*member = *value;
  }

  /// Until this, one draft stands for all nodes.
  void give_each_its_own() {
    if (algorithm_ == nullptr || drafts_.size() > 1) return;
    drafts_.resize(algorithm_->real_nodes(), DeviceDraft(drafts_.front()));
    nodes_ = numbers_below(algorithm_->real_nodes());
  }

  [[nodiscard]] bool some_node(const std::function<bool(const DeviceDraft&)>& condition) const {
    return std::ranges::any_of(nodes_, [&](NodeId node) { return condition(drafts_[node]); });
  }

  static bool lacks_voltage(const DeviceDraft& draft) {
    return draft.battery && draft.battery->kind == charge && !draft.volts;
  }

  [[nodiscard]] std::string name_of(NodeId node) const { return printable(algorithm_->name_of(node)); }

  const Algorithm* algorithm_;
  Time duration_;
  std::vector<DeviceDraft> drafts_ = {DeviceDraft()};
  std::vector<NodeId> nodes_ = {0};  ///< Those that the keys now being read are for.
  bool in_override_ = false;
  bool has_voltage_ = false;
  bool lacks_a_file_ = false;
  std::string first_day_;  ///< That of the first file, so that all files are in one season.
};

}  // namespace

std::optional<Devices> read_device(const Field& field, const TimedScenario& scenario) {
  return field.given() ? std::optional(DeviceReader(scenario).read(field)) : std::nullopt;
}

}  // namespace gapsim
