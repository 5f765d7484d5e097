#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "common/types.hpp"

namespace corrsel {

// On start <= t <= end, the penalty of a coefficient of size t is
// offset + slope * t + curvature * t²/2.
struct Piece {
  double start, end, offset, slope, curvature;

  double derivative(double size) const { return slope + curvature * size; }
};

// Every penalty is a smooth chain of quadratic pieces, so the solver is written once over this
// table. `level` is alpha times the column's penalty factor.
class Penalty {
 public:
  // level * (l1 * t + ridge * t²/2); the Lasso is (1, 0).
  static Penalty elastic_net(double l1, double ridge) {
    return Penalty({{{0, kInfinity, 0, l1, 0}}}, ridge);
  }

  static Penalty mcp(double a) {
    return Penalty({{{0, a, 0, 1, -1 / a}, {a, kInfinity, a / 2, 0, 0}}}, 0);
  }

  static Penalty scad(double a) {
    return Penalty({{{0, 1, 0, 1, 0},
                     {1, a, -0.5 / (a - 1), a / (a - 1), -1 / (a - 1)},
                     {a, kInfinity, (a + 1) / 2, 0, 0}}},
                   0);
  }

  // The same penalty, asking only for stationary points. A jump to a distant minimum is judged by
  // the loss's curvature, which holds that far only for least squares.
  Penalty without_jumps() const {
    Penalty local = *this;
    local.concavity_ = -kInfinity;
    return local;
  }

  bool has_ridge() const { return ridge_ > 0; }
  bool is_concave() const { return concavity_ > 0; }

  // Whether the problem in one coefficient, whose loss has this curvature, has one minimum.
  bool is_convex(double curvature) const { return curvature > concavity_; }

  int locate(double size, double level) const {
    int index = 0;
    while (index < last_ && size >= pieces_[index].end * level) ++index;
    return index;
  }

  Piece piece(int index, double level) const {
    const Piece& unit = pieces_[index];
    return {unit.start * level, index == last_ ? kInfinity : unit.end * level,
            unit.offset * level * level, unit.slope * level, unit.curvature + ridge_ * level};
  }

  double value(double size, double level) const {
    const Piece part = piece(locate(size, level), level);
    return part.offset + size * (part.slope + part.curvature * size / 2);
  }

  // A coefficient leaves zero when |gradient| exceeds this times the level. On a short column a
  // bounded penalty is overcome by a jump to its flat piece before its slope at zero is.
  double entry_threshold(double curvature) const {
    if (is_convex(curvature)) return pieces_[0].slope;
    return std::min(pieces_[0].slope, std::sqrt(2 * curvature * pieces_[last_].offset));
  }

  // The global minimiser of curvature * b²/2 - pull * b + penalty(|b|), convex or not.
  double minimise(double pull, double curvature, double level) const {
    double best = 0, lowest = 0;
    for (int index = 0; index <= last_; ++index) {
      const Piece part = piece(index, level);
      const double quadratic = curvature + part.curvature, linear = std::abs(pull) - part.slope;
      if (quadratic <= 0) continue;  // its minimum is at an end, which a neighbour covers
      const double size = std::clamp(linear / quadratic, part.start, part.end);
      const double value = part.offset + size * (quadratic * size / 2 - linear);
      if (value < lowest) best = size, lowest = value;
    }
    return std::copysign(best, pull);
  }

 private:
  Penalty(const std::array<Piece, 3>& pieces, double ridge) : pieces_(pieces), ridge_(ridge) {
    while (pieces_[last_].end < kInfinity) ++last_;
    for (const Piece& part : pieces_) concavity_ = std::max(concavity_, -part.curvature);
  }

  std::array<Piece, 3> pieces_;  // at level 1
  double ridge_;
  int last_ = 0;
  double concavity_ = 0;
};

}  // namespace corrsel
