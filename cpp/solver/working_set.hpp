#pragma once

#include <deque>

#include "prepare/column_cache.hpp"
#include "solver/active_set.hpp"
#include "solver/problem.hpp"

namespace corrsel {

// Solves the problem at one alpha over a few of the columns, starting from its last solution.
// Coordinate descent decides which variables are active, and the active set finishes exactly.
// Both work on the loss's expansion, which moves to the solution once a round.
class WorkingSet {
 public:
  struct Term {
    Index index;
    double coef;
  };
  using Solution = std::vector<Term>;  // by column

  // Starts from zero, with the unpenalised columns as its members.
  WorkingSet(const Problem& problem, const Family& family, Monitor& monitor);
  WorkingSet(const WorkingSet&) = delete;

  void add(const Indices& columns);  // ascending
  void drop_inactive();
  const Variables& members() const { return members_; }
  Index size() const { return std::ssize(members_); }

  // Returns whether the optimality conditions hold, within the tolerance, for every member.
  bool solve(double alpha);

  Index active_count() const { return std::ssize(active_.variables()); }
  const Vector& residual() const { return active_.residual(); }
  double deviance() const { return loss_.is_exact() ? residual().squaredNorm() : loss_.deviance(); }
  const Expansion& loss() const { return loss_; }
  void write_solution(Solution& terms) const;
  void restore(const Solution& solution);  // one whose variables are all members

  // The alpha below which a column would leave zero, were the residual to stay as it is.
  double entry_alpha(Index column);
  // Whether a column at zero breaks the optimality conditions of a solution with this residual.
  bool would_enter(Index column, const VectorView& residual, double alpha);

 private:
  struct Mismatch {
    double in_tolerances = 0, per_norm = 0;
  };

  Variable& load(Index column);
  double tolerance(const Variable& variable, double alpha) const;
  double excess(const Variable& variable, double gradient, double alpha) const;
  void descend(Variable& variable, double alpha);
  bool admit_inactive(double alpha, bool is_first_round, double least_excess = 0);
  bool correct_active(double alpha);
  void count_waste(double contraction);
  void renew_curvature();
  void finish(double alpha);
  bool solve_quadratic(double alpha);
  bool solve_by_newton(double alpha);
  Mismatch worst_mismatch(double alpha) const;

  const Problem& problem_;
  Monitor& monitor_;
  Expansion loss_;
  double rounding_ = 0;       // the size of the rounding error in the residual
  double wasted_rounds_ = 0;  // for want of a new curvature
  Vector anchor_;             // the residual in the first round at this alpha
  ColumnCache cache_;
  std::deque<Variable> loaded_;  // by slot of the cache
  Variables members_;            // by column
  ActiveSet active_;
  double null_norm_;  // of the empty model's residual

  // Scratch, kept to spare the allocator.
  Variables inactive_, merged_;
  std::vector<double> gradients_;
  std::vector<std::pair<double, Variable*>> entering_;
};

}  // namespace corrsel
