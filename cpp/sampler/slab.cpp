#include "sampler/slab.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

namespace corrsel {
namespace {

// Enough that close columns with a common effect get a common sign.
constexpr double kSignRidge = 0.05;

}  // namespace

Evidence::Evidence(const Members& members) {
  const Index size = std::ssize(members);
  if (size == 0) return;
  Matrix gram(size, size);
  Vector correlations(size);
  for (Index i = 0; i < size; ++i) {
    correlations[i] = members[i]->response_correlation;
    for (Index j = 0; j <= i; ++j) gram(i, j) = members[i]->values.dot(members[j]->values);
  }
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(gram);
  const Matrix& basis = solver.eigenvectors();
  eigenvalues_ = solver.eigenvalues().cwiseMax(0.0);
  response_ = basis.transpose() * correlations;
  const Vector fit = basis * (response_ / (eigenvalues_ + kSignRidge)).matrix();
  fitted_signs_ = fit.unaryExpr([](double value) { return value < 0 ? -1.0 : 1.0; });
  fitted_ = basis.transpose() * fitted_signs_;
  aligned_ = basis.colwise().sum().transpose();
}

Vector Evidence::log_joint(const std::vector<Slab>& slabs, Index dof) const {
  const Index size = eigenvalues_.size();
  Vector logs(slabs.size());
  Eigen::ArrayXd shrinkage;
  for (Index i = 0; i < logs.size(); ++i) {
    const Slab& slab = slabs[i];
    shrinkage = slab.ridge / (eigenvalues_ + slab.ridge);
    double rss = 1 - (response_.square() * shrinkage).sum() / slab.ridge;
    logs[i] = slab.log_prior + shrinkage.log().sum() / 2;
    if (slab.signs != Slab::Signs::kNone && size > 0) {
      // The magnitude is the coefficient of one more column: the signed sum of the members.
      const bool is_free = slab.signs == Slab::Signs::kFree;
      const Eigen::ArrayXd& signs = is_free ? fitted_ : aligned_;
      const double product = (signs * response_ * shrinkage).sum();
      const double pivot = (signs.square() * eigenvalues_ * shrinkage).sum() + slab.magnitude_ridge;
      rss -= product * product / pivot;
      logs[i] += std::log(slab.magnitude_ridge / pivot) / 2;
      if (is_free) logs[i] -= (size - 1) * std::numbers::ln2;
    }
    logs[i] -= dof * std::log(std::max(rss, kEpsilon)) / 2;
  }
  return logs;
}

}  // namespace corrsel
