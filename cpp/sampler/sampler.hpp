#pragma once

#include <cstdint>

#include "common/parallel.hpp"
#include "common/types.hpp"
#include "sampler/chain.hpp"

namespace corrsel {

inline constexpr Index kChains = 4;
inline constexpr Index kSweepsPerRound = 20;

// Sampling stops once the largest standard error of an inclusion probability is within the
// tolerance of the round just run. There are at most as many rounds as tolerances.
struct Schedule {
  Vector tolerances;
  std::uint64_t seed;
  Index threads;
};

struct Posterior {
  Tally tally;             // of all chains, after their burn-in
  Vector standard_errors;  // of the inclusion probabilities, from the spread between chains
  Index rounds;
};

// Explores from every start under every profile, and then runs the chains in rounds, between which
// they pool their visits in the archive. The monitor is told of one task for each of those
// explorations, and for each chain in each round.
Posterior sample_posterior(const Target& target, const std::vector<Indices>& starts,
                           const Schedule& schedule, Monitor& monitor);

}  // namespace corrsel
