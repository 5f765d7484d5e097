#include "family/family.hpp"

#include "common/kernels.hpp"

namespace corrsel {

Matrix Family::hessian(std::span<const double* const> columns) {
  const Index count = std::ssize(columns), length = residual_.size();
  Matrix products(count, count);
  Vector curved = Vector::Zero(length);
  for (Index j = 0; j < count; ++j) {
    curve(Vector::Map(columns[j], length), curved);
    dot_columns([&](Index i) { return columns[i]; }, j + 1, length, curved.data(), &products(0, j));
    for (Index i = 0; i < j; ++i) products(j, i) = products(i, j);
  }
  return products;
}

}  // namespace corrsel
