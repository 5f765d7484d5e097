// What the greedy search minimises: a measure of the noise that reaches the columns outside the
// lower set through the kept directions.
#pragma once

#include <optional>

#include "common/types.hpp"

namespace corrsel {

class Objective {
 public:
  virtual ~Objective() = default;
  virtual Index directions() const = 0;
  // The candidate whose removal leaves the lowest value, the first on a tie; none if that would
  // raise the value. Candidates are ascending and have not been removed.
  virtual std::optional<Index> best_removal(const Indices& candidates) = 0;
  virtual void remove(Index direction) = 0;
};

// The largest of the columns' variances. Removing direction k subtracts row k of `downdates`,
// which must outlive the objective, from all of them.
class MaxObjective final : public Objective {
 public:
  MaxObjective(const VectorView& variances, const RowMatrixView& downdates)
      : variances_(variances), downdates_(downdates) {}
  Index directions() const override { return downdates_.rows(); }
  std::optional<Index> best_removal(const Indices& candidates) override;
  void remove(Index direction) override { variances_ -= downdates_.row(direction).transpose(); }

 private:
  Vector variances_;
  RowMatrixView downdates_;
};

// G = (I - QQ') diag(squares) (I - QQ'), for the squared singular values and an orthonormal basis Q
// of the lower set. It is kept as diag(squares) - QZ' - ZQ', scaled so that no eigenvalue
// exceeds 1.
struct Gram {
  Gram(const VectorView& squared_values, const RowMatrixView& lower_basis);
  Matrix dense() const;

  Vector squares;
  Matrix basis, partner;  // Q and Z
};

// The other three are functions of G[K, K], for the kept directions K. None of them can rise, so
// only the span check ends their search.

// A: the trace.
class TraceObjective final : public Objective {
 public:
  explicit TraceObjective(const Gram& gram)
      : diagonal_(gram.squares - 2 * gram.basis.cwiseProduct(gram.partner).rowwise().sum()) {}
  Index directions() const override { return diagonal_.size(); }
  std::optional<Index> best_removal(const Indices& candidates) override;
  void remove(Index) override {}

 private:
  Vector diagonal_;
};

// D: log det(G[K, K] + εI). Removing k multiplies the determinant by entry (k, k) of the inverse.
class DeterminantObjective final : public Objective {
 public:
  // ε as a fraction of G's mean eigenvalue. G has one zero eigenvalue for each lower-set column.
  static constexpr double kRidge = 1e-6;

  explicit DeterminantObjective(const Gram& gram);
  Index directions() const override { return inverse_.rows(); }
  std::optional<Index> best_removal(const Indices& candidates) override;
  void remove(Index direction) override;

 private:
  Matrix inverse_;  // zero in the rows and columns of removed directions
};

// E: the largest eigenvalue. A step costs O(directions * lower set²) for each bisection.
class EigenvalueObjective final : public Objective {
 public:
  explicit EigenvalueObjective(const Gram& gram);
  Index directions() const override { return squares_.size(); }
  std::optional<Index> best_removal(const Indices& candidates) override;
  void remove(Index direction) override { std::erase(kept_, direction); }

 private:
  Indices fall_below(double level, const Indices& candidates) const;

  Vector squares_;
  Matrix factors_;  // Q and Z, side by side
  Indices kept_;
  double bound_ = 2;  // above the largest eigenvalue
};

}  // namespace corrsel
