#include "common/cholesky.hpp"

#include <cmath>

#include "common/kernels.hpp"

namespace corrsel {

bool Cholesky::append(Eigen::Ref<Vector> cross, double diagonal) {
  const Index k = size();
  const double pivot = diagonal - solve(cross);
  const double magnitude = cross.cwiseAbs2().dot(Vector::Map(diagonal_.data(), k)) + diagonal;
  if (!(pivot > 64 * kEpsilon * std::abs(magnitude))) return false;

  reserve(k + 1);
  const double scale = 1 / std::sqrt(pivot);
  auto row = inverse_.row(k);
  row.head(k) = -scale * cross;
  row[k] = scale;
  row.tail(row.size() - k - 1).setZero();
  diagonal_.push_back(diagonal);
  return true;
}

// Rotations sweep the column at `position` into one row, which is then dropped with it.
void Cholesky::remove(Index position) {
  const Index k = size();
  Vector& swept = input_;
  swept.head(k).setZero();
  swept.head(position) = inverse_.row(position).head(position);
  double squares = inverse_(position, position) * inverse_(position, position);
  double norm = inverse_(position, position);
  for (Index i = position + 1; i < k; ++i) {
    const double* from = inverse_.row(i).data();
    double* to = inverse_.row(i - 1).data();
    squares += from[position] * from[position];
    const double new_norm = std::sqrt(squares);
    const double cosine = norm / new_norm, sine = from[position] / new_norm;
    const auto rotate = [&](Index begin, Index end, const double* source) {
      for (Index j = begin; j < end; ++j) {
        const double value = source[j], carried = swept[j];
        to[j] = cosine * value - sine * carried;
        swept[j] = sine * value + cosine * carried;
      }
    };
    rotate(0, position, from);
    rotate(position, i, from + 1);
    norm = new_norm;
  }
  diagonal_.erase(diagonal_.begin() + position);
}

double Cholesky::solve(Eigen::Ref<Vector> vector) {
  constexpr Index kRows = 8;  // few enough to stay in the first-level cache for their second use
  const Index k = size();
  input_.head(padded(k)).setZero();
  output_.head(padded(k)).setZero();
  input_.head(k) = vector;
  double quadratic_form = 0;
  for (Index first = 0; first < k; first += kRows) {
    const Index count = std::min(kRows, k - first), length = padded(first + count);
    const auto row = [&](Index i) { return inverse_.row(first + i).data(); };
    Eigen::Vector<double, kRows> half = Eigen::Vector<double, kRows>::Zero();
    dot_columns(row, count, length, input_.data(), half.data());
    add_columns(row, half, count, length, output_.data());
    quadratic_form += half.squaredNorm();
  }
  vector = output_.head(k);
  return quadratic_form;
}

void Cholesky::reserve(Index size) {
  if (size <= inverse_.rows()) return;
  // An odd number of cache lines a row spreads a column over all the sets of the cache.
  const Index capacity = round_up(size + size / 2 + 16, 16) + 8;
  inverse_.conservativeResizeLike(RowMatrix::Zero(capacity, capacity));
  input_.resize(capacity);
  output_.resize(capacity);
}

}  // namespace corrsel
