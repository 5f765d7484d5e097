#pragma once

#include <cstdint>

#include "common/parallel.hpp"
#include "common/types.hpp"
#include "sampler/chain.hpp"

namespace corrsel {

inline constexpr Index kChains = 4;
inline constexpr Index kSweepsPerRound = 20;

// Where the chains look. Any wild rows in them must have slots.
struct Leads {
  std::vector<State> starts;
  std::vector<State> pairs;  // of columns that may fit together and not alone
};

// Sampling stops once the largest standard error of a column's probability is within the tolerance
// of the round just run. There are at most as many rounds as tolerances.
struct Schedule {
  Vector tolerances;
  std::uint64_t seed;
  Index threads;
};

struct Posterior {
  Vector probabilities, standard_errors;  // by term
  std::vector<Draw> draws;                // of all chains, after their burn-in
  Index rounds;
};

// The chains share no random result, so their spread is that between seeds. The monitor is told of
// one task for each chain's exploration, and for each chain in each round.
Posterior sample_posterior(const Target& target, const Leads& leads, const Schedule& schedule,
                           Monitor& monitor);

}  // namespace corrsel
