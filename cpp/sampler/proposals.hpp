#pragma once

#include <optional>

#include "sampler/additions.hpp"
#include "sampler/target.hpp"

namespace corrsel {

// Under a family, the ways to add at most one term to a model. One pass gives every term's score
// statistic, the leaders get their own evidence, and Metropolis's rule corrects for the others.
class Proposals {
 public:
  // A model that has just lost a term, or none, and the terms on which one may join it.
  struct Vacancy {
    const State& state;
    const Span &model, &plain;
    const PerSlot& prior_weights;
    const std::array<Additions::Offer, kKinds>& offers;
    const std::array<Index, kKinds>& widths;
    std::optional<Index> dropped;  // a slot
  };

  explicit Proposals(const Target& target);

  // The slot that fills the vacancy. Adds an unbiased estimate of each slot's chance to `sums`.
  std::optional<Index> redraw(const Vacancy& vacancy, Random& random, PerSlot& sums);

 private:
  struct Scores {
    State state;  // with the starts of its mode
    double log_joint, curvature;
    PerSlot squares;  // of the score statistics, before the other terms and the curvature
  };

  Cache<Scores>::Handle scores_of(const State& state);
  void approximate(const Vacancy& vacancy, const Scores& scores);
  double exact_log_odds(const Vacancy& vacancy, const Scores& scores, Index slot);
  Kind kind_at(Index slot) const {
    return slot < target_.columns.first_row_slot() ? kColumn : kRow;
  }

  const Target& target_;
  // A chain returns to the same few models. These are its own, as a mode's last digits depend on
  // where its search began.
  Cache<Scores> scores_;
  Cache<double> log_joints_;
  PerSlot log_priors_, gains_, log_odds_, weights_;  // approximate, against adding none
};

}  // namespace corrsel
