#pragma once

#include <Eigen/Core>
#include <limits>
#include <vector>

namespace corrsel {

using Index = Eigen::Index;
using Indices = std::vector<Index>;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using VectorView = Eigen::Ref<const Vector>;
using RowMatrixView = Eigen::Ref<const RowMatrix>;
// A caller's matrix, in either memory order, that is read in place.
using MatrixView = Eigen::Map<const Matrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// One vector register of the instruction set that this module is compiled for.
template <class Scalar>
inline constexpr Index kPackSize = EIGEN_MAX_STATIC_ALIGN_BYTES / sizeof(Scalar);
template <class Scalar>
using Pack = Eigen::Array<Scalar, kPackSize<Scalar>, 1>;

constexpr Index round_up(Index value, Index multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// Hot vectors end in zeros up to a whole number of registers, so their loops have no tail.
constexpr Index padded(Index length) { return round_up(length, kPackSize<double>); }

}  // namespace corrsel
