#pragma once

#include <memory>

#include "common/parallel.hpp"
#include "solver/newton_system.hpp"

namespace corrsel {

// The variables with non-zero coefficients, and the exact finish on them. While signs and penalty
// pieces hold, the objective is a quadratic, whose minimum is one linear solve away.
class ActiveSet {
 public:
  ActiveSet(const Penalty& penalty, Expansion& loss, Monitor& monitor);

  const Variables& variables() const { return variables_; }
  const Vector& residual() const { return residual_; }

  // Changes one coefficient and the residual. Gradients are out of date until they are updated.
  void move(Variable& variable, double coef);
  void update_gradients();
  void update_residual();

  // Minimises over the active variables, until no mismatch is above `tolerance(variable)`, and
  // drops those that reach zero. The objective never rises. Needs gradients that are up to date,
  // and leaves the residual out of date.
  template <class Tolerance>
  void finish(double alpha, const Tolerance& tolerance) {
    assign_pieces(alpha);
    const auto settled = [&](const Variable* v) {
      return std::abs(v->mismatch()) <= tolerance(*v);
    };
    for (Index left = 100 + 10 * std::ssize(variables_); left > 0; --left) {
      if (std::ranges::all_of(variables_, settled) || step(alpha)) break;
    }
  }

  // These update the residual, and move a family's expansion to this solution. The second goes back
  // to the centre instead, and returns false, if the objective is lower there.
  void recentre();
  bool recentre_if_lower(double alpha);

  // Forgets the factor, with its curvature and the rounding errors that it has gathered.
  void refactor() { system_->clear(); }

 private:
  struct Boundary {
    double distance = kInfinity;
    Index position = -1;
    bool outward = false;
  };

  void assign_pieces(double alpha);
  void assign_piece(Index position, int index, double alpha);
  bool step(double alpha);
  bool newton_step(double alpha);
  void follow_ray(double alpha);
  Boundary nearest_boundary(Index count) const;
  void cross(const Boundary& boundary, double alpha);
  void release(Index position);
  void write_gap();
  bool try_move(double bound);

  Penalty penalty_;
  Expansion& loss_;
  Monitor& monitor_;
  Variables variables_;
  Vector residual_;
  std::unique_ptr<NewtonSystem> system_;
  bool dual_ = false;
  Vector direction_;                                  // at least as long as variables_
  std::vector<std::pair<Variable*, double>> centre_;  // the coefficients at the expansion's centre
};

}  // namespace corrsel
