#pragma once

#include <optional>

#include "common/types.hpp"
#include "sampler/columns.hpp"
#include "sampler/random.hpp"
#include "sampler/support.hpp"

namespace corrsel {

// The posterior over all the ways to add at most one column to a support. An entry is a column
// with a sign: first every column with +1 and then, if signs are free, every column with -1.
class Additions {
 public:
  struct Choice {
    Index column;
    double sign;
  };

  Additions(const Columns& columns, Index dof);

  // The prior odds of adding column j, against adding none, are prior_weights[j] * exp(log_odds).
  void weigh(Support& support, const PerColumn& prior_weights, double log_odds);

  std::optional<Choice> draw(Random& random) const;
  void add_probabilities_to(PerColumn& sums) const;

 private:
  template <Slab::Signs kSigns>
  void score(const Support& support, const Support::Fit& fit, const PerColumn& prior_weights);
  void raise_to_weights(float lowest_rss);

  const PerColumn& response_correlations_;
  Index dof_;
  Index entries_ = 0;  // in use
  PerColumn rss_, weights_;
  Eigen::ArrayXf block_sums_;
  double any_weight_ = 0, none_weight_ = 0;
};

}  // namespace corrsel
