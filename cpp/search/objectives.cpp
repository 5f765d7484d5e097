#include "search/objectives.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

namespace corrsel {

// Any one column bounds every candidate's value from below. Only the candidate with the lowest
// bound is scanned; if the scan refutes it, the column that did so tightens all the bounds.
std::optional<Index> MaxObjective::best_removal(const Indices& candidates) {
  Index witness;
  const double current = variances_.maxCoeff(&witness);
  Vector bounds = Vector::Constant(std::ssize(candidates), -kInfinity);
  while (true) {
    for (Index c = 0; c < bounds.size(); ++c) {
      bounds[c] = std::max(bounds[c], variances_[witness] - downdates_(candidates[c], witness));
    }
    const Index best = std::ranges::min_element(bounds) - bounds.begin();
    if (bounds[best] > current * (1 + 1e-12)) return std::nullopt;
    const auto after = variances_ - downdates_.row(candidates[best]).transpose();
    const double value = after.maxCoeff();
    if (!(value > bounds[best])) return candidates[best];
    for (witness = 0; after[witness] < value;) ++witness;
  }
}

std::optional<Index> TraceObjective::best_removal(const Indices& candidates) {
  return std::ranges::max(candidates, {}, [&](Index k) { return diagonal_[k]; });
}

DeterminantObjective::DeterminantObjective(const RowMatrixView& gram) {
  const Matrix identity = Matrix::Identity(gram.rows(), gram.rows());
  const double mean = gram.diagonal().mean();
  inverse_ = Matrix(gram / (mean > 0 ? mean : 1) + kRidge * identity).llt().solve(identity);
}

std::optional<Index> DeterminantObjective::best_removal(const Indices& candidates) {
  return std::ranges::min(candidates, {}, [&](Index k) { return inverse_(k, k); });
}

void DeterminantObjective::remove(Index direction) {
  const Vector column = inverse_.col(direction);
  inverse_.noalias() -= column * (column.transpose() / column[direction]);
}

EigenvalueObjective::EigenvalueObjective(const RowMatrixView& gram)
    : gram_(gram), kept_(gram.rows()) {
  std::iota(kept_.begin(), kept_.end(), 0);
}

// Without row and column k, the largest eigenvalue is the root, between the two largest now, of
// the increasing secular function Σ_i V(k, i)² / (eigenvalue_i - x). One bisection follows the
// lowest root, and lets go of every candidate whose root is seen to lie above it.
std::optional<Index> EigenvalueObjective::best_removal(const Indices& candidates) {
  const Eigen::SelfAdjointEigenSolver<Matrix> eigen(gram_(kept_, kept_));
  const Vector& values = eigen.eigenvalues();
  const RowMatrix squares = eigen.eigenvectors().cwiseAbs2();
  double low = values[values.size() - 2], high = values[values.size() - 1];
  const double resolution = 1e-12 * std::abs(high);
  Indices leaders = candidates;
  while (leaders.size() > 1 && high - low > resolution) {
    const double middle = (low + high) / 2;
    const Vector poles = (values.array() - middle).inverse();
    Indices below;
    for (const Index k : leaders) {
      const Index row = std::ranges::lower_bound(kept_, k) - kept_.begin();
      if (squares.row(row).dot(poles) > 0) below.push_back(k);
    }
    if (below.empty()) {
      low = middle;
    } else {
      high = middle;
      leaders = std::move(below);
    }
  }
  return leaders.front();
}

}  // namespace corrsel
