#pragma once

#include <span>

#include "solver/working_set.hpp"

namespace corrsel {

// Holds solutions found on a working set to the optimality conditions of all the other columns,
// and shortlists the columns that are closest to entering. The pass over X is in float32; what its
// error bound leaves open is settled in float64, so the verdict is that of float64.
class Check {
 public:
  using Residuals = Eigen::Ref<const Matrix>;  // read in place, so they must outlive the check
  struct Verdict {
    Index passed;  // the number of solutions before the first that fails
    // Ascending, and active columns among them. After a failure it has a column that caused it.
    Indices shortlist;
  };

  // One column of `residuals` for each alpha. The first `count` are checked. Any other is a
  // forecast, which bears only on the shortlist. Column `skipped` is left out altogether.
  Check(const Problem& problem, WorkingSet& working_set, const Residuals& residuals, Vector alphas,
        Index count, Index shortlist_size, Index skipped = -1);

  // Runs checks on one design in a single pass over it.
  static std::vector<Verdict> run(std::span<const Check> checks);

 private:
  using Products = Eigen::Ref<const Eigen::ArrayXXf>;

  Verdict judge(const Products& products) const;
  Index find_violator(Index t, const Products& products, const Eigen::ArrayXf& reach) const;

  const Problem& problem_;
  WorkingSet& working_set_;
  Residuals residuals_;
  Vector alphas_;
  Index count_, shortlist_size_, skipped_;
  double scale_;  // the largest |residual|/alpha, divided out to keep float32 in range
};

}  // namespace corrsel
