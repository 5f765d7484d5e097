#pragma once

#include "common/types.hpp"
#include "sampler/columns.hpp"

namespace corrsel {

// Which columns the prior favours: by a fixed profile of weights, or, when there is an anchor, the
// neighbours of that member.
struct Emphasis {
  Index profile = 0;
  Member anchor;
};

// A mixture over emphases. Under each, the size has the same prior, and among supports of one size
// the probability is proportional to the product of the members' weights. An anchor is drawn
// uniformly, and the other members by their weights.
class SupportPrior {
 public:
  // `profiles` has one row of weights in (0, 1] for each. `log_shares` has their prior
  // probabilities, and last that of having an anchor. The chains use the first `columns` columns;
  // any others only take their share of the prior.
  SupportPrior(Index columns, Vector log_size_prior, const RowMatrix& profiles, Vector log_shares);

  Index max_size() const { return log_size_prior_.size() - 1; }
  Index profiles() const { return profiles_.rows(); }

  // log p(support, emphasis) for every profile, and then for every member as the anchor.
  Vector log_joint(const Members& members) const;
  Emphasis emphasis(Index position_in_log_joint, const Members& members) const;

  // log p(support, emphasis) is this plus the sum of the members' log weights.
  double log_constant(const Emphasis& emphasis, Index size) const;
  void write_weights(const Emphasis& emphasis, PerColumn& weights) const;

 private:
  double stranger_weight(const Column& anchor) const;
  double log_choose(Index total, Index count) const;

  Vector log_size_prior_;
  Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> profiles_;
  Vector log_shares_;
  Matrix log_normalisers_;  // by size and profile
  Vector log_factorials_;
};

}  // namespace corrsel
