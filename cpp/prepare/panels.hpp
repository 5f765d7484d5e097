#pragma once

#include <memory>

#include "common/types.hpp"

namespace corrsel {

// A float32 copy of a matrix, laid out for products with a few vectors at once. A panel holds
// kWidth neighbouring columns, row after row, so a product needs no sum across a register.
class Panels {
 public:
  static constexpr Index kWidth = 2 * kPackSize<float>;
  // One value for each column of a panel.
  template <class Scalar>
  using Lanes = Eigen::Array<Scalar, kWidth, 1>;
  using Vectors = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Panels(Index rows, Index cols);

  // The rows of the panel that starts at a column. Lanes past the last column must be zero.
  Lanes<float>* panel(Index first_column) { return &data_[first_column / kWidth * rows_]; }

  void write_dense(Eigen::Ref<Vectors> out) const;  // as many columns as `out` has

  // X'vectors, with rows of zeros up to a whole number of panels.
  Eigen::ArrayXXf products(const Vectors& vectors) const;

  // Bounds the error of one product of unit vectors, the rounding of both to float32 included.
  // Twice the textbook (n + 2)u, which covers its higher-order terms and any underflow.
  double error_bound() const { return (rows_ + 2.0) * std::numeric_limits<float>::epsilon(); }

 private:
  Index rows_, cols_;
  std::unique_ptr<Lanes<float>[]> data_;
};

}  // namespace corrsel
