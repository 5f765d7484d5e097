#include "shifting/objectives.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numbers>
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

Gram::Gram(const VectorView& squared_values, const RowMatrixView& lower_basis)
    : squares(squared_values / squared_values.maxCoeff()),
      basis(lower_basis),
      partner(squares.asDiagonal() * basis) {
  partner -= basis * (basis.transpose() * partner) / 2;
}

Matrix Gram::dense() const {
  Matrix gram = squares.asDiagonal();
  gram.noalias() -= basis * partner.transpose();
  gram.noalias() -= partner * basis.transpose();
  return gram;
}

std::optional<Index> TraceObjective::best_removal(const Indices& candidates) {
  return std::ranges::max(candidates, {}, [&](Index k) { return diagonal_[k]; });
}

DeterminantObjective::DeterminantObjective(const Gram& gram) : inverse_(gram.dense()) {
  inverse_.diagonal().array() += kRidge * std::max(inverse_.diagonal().mean(), kRidge);
  const Eigen::LLT<Matrix> factor(inverse_);
  inverse_ = factor.solve(Matrix::Identity(directions(), directions()));
}

std::optional<Index> DeterminantObjective::best_removal(const Indices& candidates) {
  return std::ranges::min(candidates, {}, [&](Index k) { return inverse_(k, k); });
}

void DeterminantObjective::remove(Index direction) {
  const Vector column = inverse_.col(direction);
  inverse_.noalias() -= column * (column.transpose() / column[direction]);
}

EigenvalueObjective::EigenvalueObjective(const Gram& gram)
    : squares_(gram.squares), factors_(directions(), 2 * gram.basis.cols()), kept_(directions()) {
  factors_ << gram.basis, gram.partner;
  std::iota(kept_.begin(), kept_.end(), 0);
}

// One bisection follows the lowest value that a removal can leave, and lets go of every candidate
// whose own is seen to lie above it.
std::optional<Index> EigenvalueObjective::best_removal(const Indices& candidates) {
  Indices leaders = candidates;
  for (double low = 0; leaders.size() > 1 && bound_ - low > 1e-12 * bound_ + 1e-30;) {
    const double level = low + (bound_ - low) / std::numbers::phi;  // unlikely to hit a pole
    if (Indices below = fall_below(level, leaders); below.empty()) {
      low = level;
    } else {
      bound_ = level;
      leaders = std::move(below);
    }
  }
  return leaders.front();
}

// The candidates without which every eigenvalue is below the level. G[K, K] - level * I is diagonal
// plus low rank, so a small Schur complement counts its positive eigenvalues (Haynsworth) and gives
// its inverse (Woodbury). If there is one, a removal takes it away just where the inverse has a
// positive diagonal entry: that is the secular equation.
Indices EigenvalueObjective::fall_below(double level, const Indices& candidates) const {
  const Index rank = factors_.cols() / 2;
  const Vector poles = (squares_.array() - level).inverse();
  const Matrix scaled = poles.asDiagonal() * factors_;
  Index above = (poles(kept_).array() > 0).count();
  Vector inverse_diagonal = poles;
  if (rank > 0) {
    Matrix schur = -Matrix(factors_(kept_, Eigen::all)).transpose() * scaled(kept_, Eigen::all);
    schur.diagonal(-rank).array() += 1;  // only the lower triangle is read
    const Eigen::SelfAdjointEigenSolver<Matrix> eigen(schur);
    above += (eigen.eigenvalues().array() > 0).count() - rank;
    inverse_diagonal +=
        (scaled * eigen.eigenvectors()).cwiseAbs2() * eigen.eigenvalues().cwiseInverse();
  }
  Indices below = candidates;
  std::erase_if(below, [&](Index k) { return above > (inverse_diagonal[k] > 0); });
  return below;
}

}  // namespace corrsel
