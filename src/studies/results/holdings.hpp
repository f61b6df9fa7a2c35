#pragma once

#include "monitor/findings.hpp"
#include "states/states.hpp"

namespace gapsim {

/// A maximal interval in which one node holds one token, or has another of the lane_marks().
struct Holding {
  NodeId node = 0;
  unsigned token = 0;
  Time from{};
  Time to{};

  bool operator==(const Holding&) const = default;
};

constexpr State lane_colours = 6;

/// What a timeline's lanes show, in as many colours: the tokens, or if there are none the states, which share
/// colours when they are many.
inline std::vector<std::string> lane_marks(const Algorithm& algorithm) {
  if (algorithm.declared().rules.empty()) return {"seeing"};  // Devices' logs show nothing else.
  std::vector<std::string> marks;
  for (const std::string& token : algorithm.declared().tokens) marks.push_back("token " + token);
  State states = 1;
  for (const Variable& variable : algorithm.declared().variables) states *= variable.size;
  if (algorithm.table() != nullptr && !algorithm.has_tokens())
    return std::vector<std::string>(lane_colours, "some states");
  for (State state = 0; !algorithm.has_tokens() && state < std::min(states, lane_colours); ++state) {
    const std::string next =
        state + lane_colours < states ? ", " + format_state(algorithm, state + lane_colours) : "";
    marks.push_back("state " + format_state(algorithm, state) + next +
                    (state + 2 * lane_colours < states ? ", …" : ""));
  }
  return marks;
}

/// Tells of each holding as it ends.
class Holdings final : public Observer {
 public:
  Holdings(const Algorithm& algorithm, std::function<void(const Holding&)> ended)
      : tokens_(static_cast<unsigned>(lane_marks(algorithm).size())),
        since_(std::size_t{algorithm.real_nodes()} * tokens_, never),
        ended_(std::move(ended)) {}

  void on_tokens(Time now, NodeId node, TokenSet held) override {
    for (unsigned token = 0; token < tokens_; ++token) {
      Time& since = since_[std::size_t{node} * tokens_ + token];
      const bool holds = (held & token_if(true, token)) != 0;
      if (holds == (since != never)) continue;
      if (!holds) ended_({node, token, since, now});
      since = holds ? now : never;
    }
  }

  void on_state(Time now, NodeId node, State state) override {
    on_tokens(now, node, token_if(true, static_cast<unsigned>(state % tokens_)));
  }

  void on_end(Time end) override {
    for (NodeId node = 0; node < since_.size() / tokens_; ++node) on_tokens(end, node, 0);
  }

 private:
  unsigned tokens_;
  std::vector<Time> since_;
  std::function<void(const Holding&)> ended_;
};

}  // namespace gapsim
