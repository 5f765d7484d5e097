#pragma once

#include <optional>

#include "common/random.hpp"
#include "common/types.hpp"
#include "model/prior.hpp"
#include "sampler/columns.hpp"
#include "sampler/span.hpp"

namespace corrsel {

// The posterior over all the ways to add at most one term to a model.
class Additions {
 public:
  // The terms on which one kind may be added. The prior odds of a slot, against adding none, are
  // exp(log_odds) times its weight, and for a column times its dilution.
  struct Offer {
    double ridge, log_odds;
  };

  Additions(const Columns& columns, Index dof);

  // The response, whitened as the model's members will be, and the prior's weight of each slot.
  void set_problem(Cache<PerSlot>::Handle response_correlations, Index scale,
                   const PerSlot& prior_weights);
  // `plain` has the model's columns with no whitening, for the dilution.
  void weigh(Span& model, const Span& plain, const std::array<Offer, kKinds>& offers);

  std::optional<Index> draw(Random& random) const;  // a slot
  void add_probabilities_to(PerSlot& sums) const;

 private:
  void score(const Span& model, const Span& plain, const Eigen::VectorXf& coefficients, float rss,
             const std::array<Offer, kKinds>& offers);
  void raise_to_weights(float lowest_rss);
  Kind kind_at(Index slot) const { return slot < first_row_slot_ ? kColumn : kRow; }

  Index dof_, first_row_slot_, scale_ = 0;
  Cache<PerSlot>::Handle response_correlations_;
  const PerSlot* prior_weights_ = nullptr;
  PerSlot rss_, weights_;
  std::array<double, kKinds> odds_{};  // multiply the weights; kept apart for their range
  Eigen::ArrayXd block_sums_;          // with the odds
  double any_weight_ = 0, none_weight_ = 0;
};

}  // namespace corrsel
