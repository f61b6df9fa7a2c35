// The table of built-in algorithms, with their types, for hot loops that want the rules inlined.
#pragma once

#include "algorithms/baton.hpp"
#include "algorithms/bfs_tree.hpp"
#include "algorithms/catalogue.hpp"
#include "algorithms/colouring.hpp"
#include "algorithms/dijkstra_3.hpp"
#include "algorithms/dijkstra_4.hpp"
#include "algorithms/dijkstra_k.hpp"
#include "algorithms/dijkstra_k_twin.hpp"
#include "algorithms/herman.hpp"
#include "algorithms/independent_set.hpp"
#include "algorithms/matching.hpp"
#include "algorithms/rota.hpp"
#include "algorithms/ssrmin_fresh.hpp"
#include "algorithms/unison.hpp"

namespace gapsim {

template <class Base>
struct Entry {
  /// Final, so that calls on it need no dispatch.
  struct Rules final : Base {
    using Base::Base;
  };

  constexpr Entry(std::string_view name, std::string_view summary, std::optional<int> k_margin)
      : built_in{name, summary, k_margin, make, Base::reads == Reads::neighbours, Base::defaults} {}

  static std::shared_ptr<const Algorithm> make(const Setting& setting) {
    return std::make_shared<Rules>(setting);
  }

  BuiltIn built_in;
};

inline constexpr std::tuple entries{
    Entry<DijkstraK>{"dijkstra-k", "Dijkstra's K-state ring", 0},
    Entry<DijkstraKTwin>{"dijkstra-k-twin", "two independent K-state rings", 0},
    Entry<Dijkstra3>{"dijkstra-3", "Dijkstra's three-state ring", std::nullopt},
    Entry<Dijkstra4>{"dijkstra-4", "Dijkstra's four-state ring", std::nullopt},
    Entry<Ssrmin>{"ssrmin", "SSRmin as published by Kakugawa, Kamei and Katayama", 1},
    Entry<SsrminFresh>{"ssrmin-fresh", "SSRmin with gapsim's repair for stale acknowledgements", 1},
    Entry<Herman>{"herman", "Herman's randomized ring, for the synchronous daemon", std::nullopt},
    Entry<Colouring>{"colouring", "neighbours take different colours, on any graph", std::nullopt},
    Entry<IndependentSet>{"independent-set", "a maximal independent set, on any graph", std::nullopt},
    Entry<Matching>{"matching", "Hsu and Huang's maximal matching by the first port, on any graph",
                    std::nullopt},
    Entry<BfsTree>{"bfs-tree", "distances from node 0, on any graph", std::nullopt},
    Entry<Unison>{"unison", "clocks within one tick of each other, on any graph", 1},
    Entry<Baton>{"baton", "gapsim's own token for any graph, which survives nodes that die", std::nullopt},
    Entry<Rota>{"rota", "gapsim's own tokens for every zone, which go to the fullest batteries", std::nullopt},
};

/// Calls `use` with the algorithm as its own type if it is a built-in ring, and as an Algorithm if not.
template <std::size_t index = 0, class Use>
auto with_concrete(const Algorithm& algorithm, const Use& use) {
  if constexpr (index == std::tuple_size_v<decltype(entries)>) {
    return use(algorithm);
  } else {
    using Rules = typename std::tuple_element_t<index, decltype(entries)>::Rules;
    if constexpr (std::is_same_v<typename Rules::Shape, Ring>) {
      if (const auto* rules = dynamic_cast<const Rules*>(&algorithm)) return use(*rules);
    }
    return with_concrete<index + 1>(algorithm, use);
  }
}

}  // namespace gapsim
