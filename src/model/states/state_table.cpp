#include "states/state_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "system/errors.hpp"

namespace gapsim {

namespace {

/// The finalizer of SplitMix64, which takes 0 to 0.
std::uint64_t scrambled(std::uint64_t word) {
  word = (word ^ word >> 30U) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27U) * 0x94d049bb133111eb;
  return word ^ word >> 31U;
}

/// Fingerprints are made of these, so it must never change. One bit is left free for `absent`.
State hash_of(std::span<const std::uint64_t> values, std::size_t items_of_lists) {
  std::uint64_t hash = items_of_lists;
  for (const std::uint64_t value : values) hash = scrambled(hash * 0x9e3779b97f4a7c15 + scrambled(value));
  return hash >> 1U;
}

/// With so few of the places taken, the first look nearly always finds a state.
constexpr std::size_t places_a_state = 4;

}  // namespace

StateTable::Roots::Roots(StateTable* table, std::function<void(const Mark&)> mark_all) : table_(table) {
  if (table_ != nullptr) place_ = table_->roots_.insert(table_->roots_.end(), std::move(mark_all));
}

StateTable::Roots::~Roots() {
  if (table_ != nullptr) table_->roots_.erase(place_);
}

State StateTable::add(std::span<const std::uint64_t> values) {
  const State state = hash_of(values, values.size() - variables_);
  if (places_a_state * (size_ + 1) > entries_.size())
    rebuild(2 * (size_ + 1), [](const Entry& /*entry*/) { return true; });
  Entry& entry = entries_[place_of(state)];
  if (entry.state == absent) {
    entry = {state, values_.size(), static_cast<std::uint32_t>(values.size())};
    values_.insert(values_.end(), values.begin(), values.end());
    ++size_;
  } else if (!std::ranges::equal(this->values(state), values)) {
    throw CouldNotFinish("two wide states have one hash, which is all but impossible; try another seed");
  }
  entry.is_kept |= roots_.empty();
  return state;
}

void StateTable::keep(State state) {
  if (state == absent) return;
  GAPSIM_EXPECTS(has(state));
  entries_[place_of(state)].is_kept = true;
}

void StateTable::collect() {
  std::size_t marks = 0;
  for (const auto& mark_all : roots_) {
    mark_all([&](State state) {
      ++marks;
      if (has(state)) entries_[place_of(state)].is_marked = true;
    });
  }
  const auto is_wanted = [](const Entry& entry) { return entry.is_kept || entry.is_marked; };
  // So many more must come first that a collection costs each a constant.
  crowded_at_ = 2 * static_cast<std::size_t>(std::ranges::count_if(entries_, is_wanted)) + marks / 4;
  rebuild(crowded_at_, is_wanted);
}

void StateTable::rebuild(std::size_t room, bool (*is_wanted)(const Entry&)) {
  const std::vector<Entry> old_entries =
      std::exchange(entries_, std::vector<Entry>(std::bit_ceil(places_a_state * room)));
  const Values old_values = std::exchange(values_, {});
  mask_ = entries_.size() - 1;
  size_ = 0;
  values_.reserve(old_values.size());
  for (const Entry& entry : old_entries) {
    if (entry.state == absent || !is_wanted(entry)) continue;
    entries_[place_of(entry.state)] = {entry.state, values_.size(), entry.count, entry.is_kept};
    std::ranges::copy(std::span(old_values).subspan(entry.first, entry.count), std::back_inserter(values_));
    ++size_;
  }
}

}  // namespace gapsim
