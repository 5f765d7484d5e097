#include "solver/newton_system.hpp"

#include <utility>

namespace corrsel {

bool PrimalSystem::append(const Variables& active, Vector& ray) {
  const Index k = size();
  Variable& variable = *active[k];
  variable.factored_curvature = curvature_for(variable);
  const auto curved = loss_.curve(variable.column.data());
  dot_columns(columns_of(active), k + 1, curved.size(), curved.data(), ray.data());
  const double diagonal = std::exchange(ray[k], -1) + variable.factored_curvature;
  return factor_.append(ray.head(k), diagonal);
}

// An unpenalised column needs some curvature here. That only damps the step, which is repeated.
double DualSystem::curvature_for(const Variable& variable) const {
  return std::max(variable.piece.curvature, 1e-8 * variable.curvature);
}

bool DualSystem::append(const Variables& active, Vector&) {
  Variable& variable = *active[size_++];
  variable.factored_curvature = curvature_for(variable);
  factor_.rankUpdate(variable.column, 1 / variable.factored_curvature);
  return true;
}

void DualSystem::remove(const Variables& active, Index position) {
  --size_;
  factor_.rankUpdate(active[position]->column, -1 / active[position]->factored_curvature);
  if (factor_.info() != Eigen::Success) clear();
}

void DualSystem::solve(const Variables& active, Eigen::Ref<Vector> vector) {
  const auto scaled = [&](Index i) { return vector[i] / active[i]->factored_curvature; };
  Vector fitted = Vector::Zero(factor_.rows()), products(size_);
  add_columns(columns_of(active), scaled, size_, fitted.size(), fitted.data());
  factor_.solveInPlace(fitted);
  dot_columns(columns_of(active), size_, fitted.size(), fitted.data(), products.data());
  vector -= products;
  for (Index i = 0; i < size_; ++i) vector[i] = scaled(i);
}

}  // namespace corrsel
