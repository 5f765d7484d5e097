#include "model/noise.hpp"

#include <Eigen/QR>
#include <cmath>
#include <utility>

#include "model/laplace.hpp"

namespace corrsel {
namespace {

constexpr Index kRotatedTermBytes = 64 << 20;

// The entry whose rotated values this one shares.
Entry rotation_of(Entry entry) {
  entry[kBackground] = entry[kBackground] > 0;
  return entry;
}

Matrix finish(const Whitening& whitening, Matrix rotated) {
  rotated.topRows(whitening.gains.size()).array().colwise() *= whitening.gains.array();
  const Matrix loadings = whitening.fixed.transpose() * rotated;
  rotated.noalias() -= whitening.fixed * loadings;
  return rotated;
}

}  // namespace

Noise::Noise(const Design& design, NoiseOptions options)
    : design_(design),
      options_(std::move(options)),
      group_sizes_(Vector::Zero(design.rows())),
      rotated_terms_(kRotatedTermBytes / sizeof(double) / design.rows() + 64),
      pulled_terms_(kRotatedTermBytes / sizeof(double) / design.rows() + 64) {
  for (const Index group : options_.groups) ++group_sizes_[group];
  if (!family()) return;
  const auto empty = family()->clone();
  empty->evaluate(Vector::Zero(padded(design.rows())));
  null_curvature_ = empty->mean_curvature();
}

double Noise::log_determinant(const Entry& entry, double times) const {
  const auto part = [&](const auto& variances) {
    return (times * variances.array()).log1p().sum();
  };
  const double grouping = options_.groupings[entry[kGrouping]];
  return (entry[kBackground] > 0 ? part(options_.backgrounds.col(entry[kBackground])) : 0) +
         (grouping > 0 ? part(grouping * group_sizes_) : 0);
}

Index Noise::key(const Entry& entry) const {
  return (entry[kVariance] * count(kGrouping) + entry[kGrouping]) * count(kBackground) +
         entry[kBackground];
}

const Whitening& Noise::whitening(const Entry& entry) {
  // Read again, as only the first of two threads' results is kept.
  if (!whitenings_.find(key(entry))) whitenings_.store(key(entry), make_whitening(entry));
  return *whitenings_.find(key(entry));
}

// The likelihood is the restricted one, of what the fixed terms leave, with σ² integrated out.
Whitening Noise::make_whitening(const Entry& entry) {
  const Index fixed = options_.fixed.cols(), scales = count(kScale);
  Matrix data = *rotated_data_.get(key(rotation_of(entry)), [&] {
    Matrix both(design_.rows(), fixed + scales);
    both << options_.fixed, options_.responses;
    return rotate(entry, decorrelate(entry, std::move(both)));
  });
  Whitening result{entry, {}, Matrix(data.rows(), 0), {}, {}, {}, 0, {}, {}};
  if (entry[kBackground] > 0) {
    result.gains = (1 + options_.backgrounds.col(entry[kBackground]).array()).rsqrt();
  }
  for (const Part part : {kVariance, kGrouping, kBackground}) {
    result.log_prior += options_.log_priors[part][entry[part]];
  }
  if (fixed > 0) {
    const Eigen::HouseholderQR<Matrix> qr(finish(result, data.leftCols(fixed)));
    result.log_prior -= qr.matrixQR().diagonal().array().abs().log().sum();
    result.fixed = qr.householderQ() * Matrix::Identity(data.rows(), fixed);
  }
  result.responses = finish(result, data.rightCols(scales));
  if (family()) {
    result.working = working_response(*this, result);
    result.responses = whiten_values(result, result.working);
  }
  result.units = result.responses.colwise().norm().cwiseMax(1e-150) / std::sqrt(1 - options_.floor);
  result.responses *= result.units.cwiseInverse().asDiagonal();
  result.log_joints = result.log_prior - log_determinant(entry) / 2 +
                      options_.log_priors[kScale].array() - dof() * result.units.array().log();
  if (family()) {
    result.working /= result.units[0];
    result.pulled_response = pull_back(result, result.responses.col(0));
  }
  return result;
}

Matrix Noise::whiten(const Whitening& whitening, const Indices& terms) {
  const Entry rotation = rotation_of(whitening.entry);
  Matrix rotated(whitening.responses.rows(), terms.size());
  for (Index i = 0; i < rotated.cols(); ++i) {
    // One at a time, so that a value never depends on which others were missing with it.
    rotated.col(i) = *rotated_terms_.get(key(rotation) * this->terms() + terms[i], [&] {
      return Vector(rotate(rotation, decorrelate(rotation, gather({terms[i]}))));
    });
  }
  return finish(whitening, std::move(rotated));
}

Matrix Noise::whiten_values(const Whitening& whitening, Matrix values) const {
  return finish(whitening,
                rotate(whitening.entry, decorrelate(whitening.entry, std::move(values))));
}

Matrix Noise::pulled_terms(const Whitening& whitening, const Indices& terms) {
  Matrix pulled(design_.rows(), terms.size());
  for (Index i = 0; i < pulled.cols(); ++i) {
    pulled.col(i) = *pulled_terms_.get(key(whitening.entry) * this->terms() + terms[i], [&] {
      return pull_back(whitening, whiten(whitening, {terms[i]}));
    });
  }
  return pulled;
}

Vector Noise::pull_back(const Whitening& whitening, Vector vector) const {
  vector.head(whitening.gains.size()).array() *= whitening.gains.array();
  Matrix rows = unrotate(whitening.entry, vector);
  shrink_groups(whitening.entry, rows);
  return rows.cwiseProduct(options_.multipliers.col(whitening.entry[kVariance]));
}

Matrix Noise::norms(const Entry& entry, const Indices& terms) {
  const Matrix rotated = rotate(entry, decorrelate(entry, gather(terms)));
  if (entry[kBackground] == 0)
    return finish(whitening(entry), rotated).colwise().norm().transpose();
  Matrix norms = Matrix::Zero(terms.size(), count(kBackground));
  for (Entry each = rotation_of(entry); each[kBackground] < norms.cols(); ++each[kBackground]) {
    norms.col(each[kBackground]) = finish(whitening(each), rotated).colwise().norm();
  }
  return norms;
}

Matrix Noise::whiten_rows(const Entry& entry, Matrix values) {
  const Vector& gains = whitening(entry).gains;
  values = rotate(entry, decorrelate(entry, std::move(values)));
  values.topRows(gains.size()).array().colwise() *= gains.array();
  return unrotate(entry, std::move(values));
}

Matrix Noise::gather(const Indices& terms) const {
  Matrix values = Matrix::Zero(design_.rows(), terms.size());
  for (Index i = 0; i < values.cols(); ++i) {
    if (is_row(terms[i])) {
      values(terms[i] - design_.cols(), i) = 1;
    } else {
      values.col(i) = design_.column(terms[i]).head(design_.rows());
    }
  }
  return values;
}

// B⁻¹values.
Matrix Noise::decorrelate(const Entry& entry, Matrix values) const {
  values.array().colwise() *= options_.multipliers.col(entry[kVariance]).array();
  shrink_groups(entry, values);
  return values;
}

// (I + gZZ')^-½ takes a part of its group's mean from each row.
void Noise::shrink_groups(const Entry& entry, Eigen::Ref<Matrix> values) const {
  const double grouping = options_.groupings[entry[kGrouping]];
  if (grouping == 0) return;
  const auto sizes = group_sizes_.array();
  const Eigen::ArrayXd parts = (1 - (1 + grouping * sizes).rsqrt()) / sizes.max(1.0);
  for (auto column : values.colwise()) {
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(parts.size());
    for (Index i = 0; i < column.size(); ++i) sums[options_.groups[i]] += column[i];
    sums *= parts;
    for (Index i = 0; i < column.size(); ++i) column[i] -= sums[options_.groups[i]];
  }
}

// U'values, above what U leaves of them if it is not square. Either way products are kept.
Matrix Noise::rotate(const Entry& entry, Matrix values) const {
  if (entry[kBackground] == 0) return values;
  const Matrix& directions = options_.directions;
  Matrix loadings = directions.transpose() * values;
  if (directions.cols() == directions.rows()) return loadings;
  Matrix both(loadings.rows() + values.rows(), values.cols());
  both << loadings, values - directions * loadings;
  return both;
}

// The transpose of `rotate`, for values that it could have given.
Matrix Noise::unrotate(const Entry& entry, Matrix values) const {
  if (entry[kBackground] == 0) return values;
  const Matrix& directions = options_.directions;
  Matrix rows = directions * values.topRows(directions.cols());
  if (values.rows() > directions.cols()) rows += values.bottomRows(directions.rows());
  return rows;
}

}  // namespace corrsel
