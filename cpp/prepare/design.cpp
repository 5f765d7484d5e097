#include "prepare/design.hpp"

#include <algorithm>

namespace corrsel {
namespace {

// A spread this small beside the mean is the rounding of a constant.
constexpr double kConstant = 16 * kEpsilon;
// A column that keeps this little of its norm lies in the covariates' span; R's lm uses the same.
constexpr double kCollinear = 1e-7;

template <class Value>
auto survives(const Value& mean, const Value& spread, const Value& norm) {
  using std::abs;
  return norm > kConstant * abs(mean) + kCollinear * spread;
}

bool counts_up_to(const Indices& rows, Index end) {
  Index next = 0;
  return std::ranges::all_of(rows, [&](Index row) { return row == next++; }) && next == end;
}

}  // namespace

Design::Design(const MatrixView& raw, Recipe recipe)
    : raw_(raw),
      recipe_(std::move(recipe)),
      every_row_(counts_up_to(recipe_.rows, raw.rows())),
      centring_weights_(recipe_.multipliers.cwiseAbs2() / recipe_.multipliers.squaredNorm()),
      covariate_basis_(rows(), 0),
      means_(round_up(cols(), Panels::kWidth)),
      deviations_(means_.size()),
      scales_(means_.size()),
      norms_(means_.size()),
      panels_(rows(), cols()) {
  for (const Index j : recipe_.covariates) {
    Vector values(padded(rows()));
    if (!project(values, write_centred(raw_.col(j), values))) continue;
    covariate_basis_.conservativeResize(Eigen::NoChange, covariate_basis_.cols() + 1);
    covariate_basis_.rightCols(1) = values.head(rows()).normalized();
    independent_covariates_.push_back(j);
  }
  const bool rotated = recipe_.former_norms.size() > 0;
  if (rotated) recipe_.former_norms.conservativeResizeLike(Vector::Zero(means_.size()));
  const double least_gain = recipe_.multipliers.minCoeff();

  Tile tile(rows());
  for (Index first = 0; first < cols(); first += Panels::kWidth) {
    const auto lanes = [&](Vector& all) { return all.segment<Panels::kWidth>(first).array(); };
    auto [mean, spread, norm] = prepare_tile(first, tile);
    const Lanes target = rotated ? Lanes(lanes(recipe_.former_norms)) : Lanes::Ones();
    norm *= survives(mean, rotated ? Lanes(least_gain * target) : spread, norm).cast<double>();
    Lanes scale = Lanes::Ones();
    if (recipe_.standardize) scale = (norm * target > 0).select(spread / target, 1);
    lanes(means_) = mean;
    lanes(deviations_) = spread;
    lanes(scales_) = scale;
    lanes(norms_) = norm / scale;
    const Lanes to_unit = (norm > 0).select(norm, kInfinity).inverse();
    Panels::Lanes<float>* out = panels_.panel(first);
    for (const Lanes& line : tile) *out++ = (line * to_unit).cast<float>();
  }
}

Vector Design::column(Index j) const {
  Vector values(padded(rows()));
  write_column(j, values);
  return values;
}

Design::Response Design::response(const VectorView& y) const {
  Vector values(padded(rows()));
  const double mean = write_centred(y, values);
  if (!project(values, mean)) values.setZero();
  return {std::move(values), mean};
}

void Design::write_column(Index j, Eigen::Ref<Vector> out) const {
  const double mean = write_centred(raw_.col(j), out);
  if (covariate_basis_.cols() > 0) project(out, mean);
  out *= norms_[j] > 0 ? 1 / scales_[j] : 0;
}

void Design::write_dense(Eigen::Ref<RowMatrix> out) const {
  for_each_tile([&](Index first, Index width, const Tile& tile) {
    for (Index i = 0; i < rows(); ++i) out.row(i).segment(first, width) = tile[i].head(width);
  });
}

Matrix Design::multiply(const Matrix& vectors) const {
  Matrix products(cols(), vectors.cols());
  for_each_tile([&](Index first, Index width, const Tile& tile) {
    for (Index t = 0; t < vectors.cols(); ++t) {
      Lanes sum = Lanes::Zero();
      for (Index i = 0; i < rows(); ++i) sum += tile[i] * vectors(i, t);
      products.col(t).segment(first, width) = sum.head(width);
    }
  });
  return products;
}

// Returns the mean. The first row is subtracted before the mean is, here and in a tile. That is
// exact for a column with a huge offset, and leaves a constant exactly zero under any weights.
template <class Values>
double Design::write_centred(const Values& values, Eigen::Ref<Vector> out) const {
  const double origin = recipe_.centre ? values[recipe_.rows[0]] : 0;
  out.tail<kPackSize<double>>().setZero();
  auto used = out.head(rows());
  if (every_row_ && values.innerStride() == 1) {
    used = Vector::Map(values.data(), rows()).array() - origin;
  } else {
    for (Index i = 0; i < rows(); ++i) used[i] = values[recipe_.rows[i]] - origin;
  }
  const double shift = recipe_.centre ? used.dot(centring_weights_) : 0;
  used = (used.array() - shift) * recipe_.multipliers.array();
  return origin + shift;
}

// Returns whether anything is left. The second pass restores orthogonality after cancellation.
bool Design::project(Eigen::Ref<Vector> values, double mean) const {
  const double spread = values.norm();
  auto used = values.head(rows());
  for (int pass = 0; pass < 2; ++pass) {
    used -= covariate_basis_ * (covariate_basis_.transpose() * used);
  }
  return survives(mean, spread, values.norm());
}

void Design::load_tile(Index first, Tile& tile) const {
  const Index width = std::min(Panels::kWidth, cols() - first);
  const Index down = raw_.innerStride(), across = raw_.outerStride();
  const double* corner = raw_.data() + first * across;
  const Index* row = recipe_.rows.data();
  if (width == Panels::kWidth && across == 1) {
    // The processor cannot follow this many rows at once by itself.
    const Index ahead = first + 2 * width <= cols() ? width : 0;
    for (Lanes& line : tile) {
      const double* values = corner + *row++ * down;
      line = Lanes::Map(values);
      for (Index lane = 0; lane < Panels::kWidth; lane += 8) {
        Eigen::internal::prefetch(values + ahead + lane);
      }
    }
    return;
  }
  if (width < Panels::kWidth) std::ranges::fill(tile, Lanes::Zero());
  // Columns in one piece, as a data frame has them, are turned a square of registers at a time.
  constexpr Index kSide = kPackSize<double>;
  using Square = Eigen::Matrix<double, kSide, kSide>;
  const bool by_squares = every_row_ && down == 1 && width == Panels::kWidth;
  const Index turned = by_squares ? rows() / kSide * kSide : 0;
  for (Index lane = 0; lane < width; lane += kSide) {
    for (Index i = 0; i < turned; i += kSide) {
      Square square = Square::Map(corner + lane * across + i, Eigen::OuterStride<>(across));
      square.transposeInPlace();
      Square::Map(&tile[i][lane], Eigen::OuterStride<Panels::kWidth>()) = square;
    }
  }
  for (Index lane = 0; lane < width; ++lane) {
    const double* values = corner + lane * across;
    for (Index i = turned; i < rows(); ++i) tile[i][lane] = values[row[i] * down];
  }
}

// Does all but the scaling.
Design::Moments Design::prepare_tile(Index first, Tile& tile) const {
  load_tile(first, tile);
  Lanes origin = Lanes::Zero(), shift = Lanes::Zero(), squares = Lanes::Zero();
  if (recipe_.centre) {
    origin = tile[0];
    const double* weight = centring_weights_.data();
    for (const Lanes& line : tile) shift += (line - origin) * *weight++;
  }
  const double* multiplier = recipe_.multipliers.data();
  for (Lanes& line : tile) {
    const Lanes values = (line - origin - shift) * *multiplier++;
    squares += values.square();
    line = values;
  }
  const Lanes spread = squares.sqrt();
  if (covariate_basis_.cols() == 0) return {origin + shift, spread, spread};

  auto transposed = Matrix::Map(tile[0].data(), Panels::kWidth, rows());
  const Matrix loadings = transposed * covariate_basis_;
  transposed.noalias() -= loadings * covariate_basis_.transpose();
  squares.setZero();
  for (const Lanes& line : tile) squares += line.square();
  return {origin + shift, spread, squares.sqrt()};
}

template <class Visitor>
void Design::for_each_tile(const Visitor& visit) const {
  Tile tile(rows());
  for (Index first = 0; first < cols(); first += Panels::kWidth) {
    prepare_tile(first, tile);
    const Lanes norm = norms_.segment<Panels::kWidth>(first);
    const Lanes scale = scales_.segment<Panels::kWidth>(first);
    const Lanes factor = (norm > 0).select(scale, kInfinity).inverse();
    for (Lanes& line : tile) line *= factor;
    visit(first, std::min(Panels::kWidth, cols() - first), tile);
  }
}

}  // namespace corrsel
