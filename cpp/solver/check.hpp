#pragma once

#include <span>

#include "common/shortlist.hpp"
#include "solver/working_set.hpp"

namespace corrsel {

// Holds solutions found on a working set to the optimality conditions of all the other columns,
// and shortlists the columns that are closest to entering. The pass over X is in float32; what its
// error bound leaves open is settled in float64, so the verdict is that of float64.
class Check {
 public:
  // One column of `residuals` for each alpha. The first `count` are checked. Any others are
  // forecasts, which bear only on the shortlist. Column `skipped` is left out altogether.
  Check(const Problem& problem, WorkingSet& working_set, Matrix residuals, Vector alphas,
        Index count, Index shortlist_size, Index skipped = -1);

  // Runs checks on one design in a single pass over it.
  static void run(std::span<Check> checks);

  // How many solutions come before the first that fails.
  Index passed() const { return passed_; }
  // Inactive columns. If a solution failed, they include one that it failed on.
  Indices shortlist();

 private:
  using Products = Eigen::Ref<const Panels::Tile<float>>;

  void observe(Index first_column, const Products& products);
  void examine(Index column, Index lane, const Products& products);
  void conclude();

  const Problem& problem_;
  WorkingSet& working_set_;
  Matrix residuals_;
  Vector alphas_;
  Index passed_, skipped_;
  double scale_;  // the largest |residual|/alpha, divided out to keep float32 in range
  double error_;
  Index culprit_ = -1;
  std::vector<std::pair<Index, Index>> close_calls_;  // solution, column
  Shortlist shortlist_;
};

}  // namespace corrsel
