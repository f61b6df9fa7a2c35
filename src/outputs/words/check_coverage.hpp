// How far the answer of a check reaches.
#pragma once

#include "run/check.hpp"

namespace gapsim {

/// A sentence that names the network, with k and the parameters.
std::string network_coverage(const CheckSubject& subject);

/// `c below 2`. Empty if no counter grows.
std::string caps_words(std::span<const CounterCap> caps);

/// A sentence that says so of the starts, or nothing.
std::string counter_coverage(std::span<const CounterCap> caps);

/// `1 crash`, `2 crashes`.
std::string crashes_words(unsigned crashes);

/// Sentences that say what links and nodes may do in the message-passing model.
std::string link_coverage(const CheckSubject& subject);

/// A sentence that names what today's check would ask, and the release that saved this one did not. Or nothing.
std::string unasked_words(const Check& check);

}  // namespace gapsim
