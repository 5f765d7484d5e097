#pragma once

#include <optional>
#include <utility>

#include "common/parallel.hpp"
#include "common/types.hpp"
#include "sampler/additions.hpp"
#include "sampler/archive.hpp"
#include "sampler/columns.hpp"
#include "sampler/random.hpp"
#include "sampler/slab.hpp"
#include "sampler/support.hpp"
#include "sampler/support_prior.hpp"

namespace corrsel {

// The posterior that every chain samples.
struct Target {
  Columns& columns;
  Index dof;
  std::vector<Slab> slabs;  // the first has no shared magnitude
  SupportPrior prior;
};

// Sums over sweeps.
struct Tally {
  explicit Tally(const Target& target);
  Tally& operator+=(const Tally& other);

  Vector probabilities, coefficients;  // by column
  Vector emphases;                     // by profile, and last with an anchor
  std::vector<Indices> supports;       // one a sweep
};

// A Markov chain over the support, the slab, the signs and the emphasis. Every move is a Gibbs
// step.
class Chain {
 public:
  Chain(const Target& target, const Indices& start, Random random);

  // Climbs from the start under one profile, with no jumps, to find the mode that lies near it.
  void explore(Index profile, Index sweeps, Monitor& monitor);
  void sample(const Archive& archive, Index sweeps, Tally& tally, Monitor& monitor);

  // The supports seen since the last call.
  Visits take_visits() { return std::exchange(visits_, {}); }

 private:
  void redraw_priors(const Archive& archive, std::optional<Index> fixed_profile);
  void redraw_members(Index steps, Monitor& monitor);
  void redraw_member();
  Index steps_per_sweep() const;

  const Target& target_;
  Random random_;
  Support support_;
  Index slab_ = 0;
  Emphasis emphasis_;
  PerColumn prior_weights_;  // of the emphasis
  Additions additions_;
  PerColumn probability_sums_;  // over steps
  Visits visits_;
};

}  // namespace corrsel
