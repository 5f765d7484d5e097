#include "family/family.hpp"

#include "common/kernels.hpp"

namespace corrsel {

Matrix weighted_products(const Matrix& columns, const Eigen::ArrayXd& weights) {
  const auto column = [&](Index i) { return columns.col(i).data(); };
  Matrix products(columns.cols(), columns.cols());
  Vector weighted = Vector::Zero(columns.rows());
  for (Index j = 0; j < columns.cols(); ++j) {
    weighted.head(weights.size()) = weights * columns.col(j).head(weights.size()).array();
    dot_columns(column, j + 1, columns.rows(), weighted.data(), &products(0, j));
    for (Index i = 0; i < j; ++i) products(j, i) = products(i, j);
  }
  return products;
}

Matrix with_padding(const Matrix& columns) {
  Matrix longer = Matrix::Zero(padded(columns.rows()), columns.cols());
  longer.topRows(columns.rows()) = columns;
  return longer;
}

}  // namespace corrsel
