// The ways in which the noise may depart from independent rows with one Gaussian variance.
#pragma once

#include <array>

#include "common/cache.hpp"
#include "common/types.hpp"
#include "family/family.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// An entry picks one option of each part. Option 0 is the textbook's.
enum Part { kScale, kVariance, kGrouping, kBackground, kParts };
using Entry = std::array<Index, kParts>;

// On its scale, y has covariance σ²B(I + UHU')B', with B = D^½(I + gZZ')^½. D and H are diagonal,
// Z marks the groups, and U holds the directions in which rows are related.
struct NoiseOptions {
  Matrix responses;    // y on each scale, over the geometric mean of that scale's slope
  Matrix multipliers;  // each diagonal of D^-½, with a geometric mean of 1
  Indices groups;      // of the rows, numbered from 0
  Vector groupings;    // each g
  Matrix directions;   // U, which may hold only the leading ones
  Matrix backgrounds;  // each diagonal of H
  std::array<Vector, kParts> log_priors;
  Matrix fixed;  // an orthonormal basis of what is in every model, such as the intercept
  Index dof;
  // The share of y'y that counts as noise whatever the model. Without it an exact fit leaves only
  // the slab's penalty, which spreading effects over more columns would lower without end.
  double floor;
  // Unless y is Gaussian: its family, and the number of observations that its rows amount to. The
  // one response is then the empty model's residual, and the covariance less I is that of effects
  // on the linear predictor, in units of one over the empty model's curvature.
  std::shared_ptr<const Family> family;
  double observations;
};

// An entry less its scale: a map W that makes the noise independent and removes the fixed terms.
// Its values are in the basis U where there is a background, so that W is diagonal there.
struct Whitening {
  Entry entry;
  Vector gains;       // (I + H)^-½; empty without a background
  Matrix fixed;       // an orthonormal basis of the whitened fixed terms
  Matrix responses;   // of norm just under 1, by the noise floor
  Vector units;       // their norms before that
  Vector log_joints;  // by scale: log p(y, entry) under the empty model, for a Gaussian y
  double log_prior;   // of the entry, with the restricted likelihood's term
  // Under a family: the working response, in units of `units`, and W' times it whitened.
  Vector working, pulled_response;
};

// The terms of a model are numbered as the columns of [X, I]: a wild row is a term like any other.
class Noise {
 public:
  Noise(const Design& design, NoiseOptions options);

  const Design& design() const { return design_; }
  Index dof() const { return options_.dof; }
  Index count(Part part) const { return options_.log_priors[part].size(); }
  Index terms() const { return design_.cols() + design_.rows(); }
  bool is_row(Index term) const { return term >= design_.cols(); }
  // Distinct for distinct whitenings, and 0 for the textbook's.
  Index key(const Entry& entry) const;

  const Family* family() const { return options_.family.get(); }
  double observations() const { return options_.observations; }
  double null_curvature() const { return null_curvature_; }
  auto first_response() const { return options_.responses.col(0); }
  // Of the groups' and the background's covariance, were their variances so many times larger.
  double log_determinant(const Entry& entry, double times = 1) const;

  const Whitening& whitening(const Entry& entry);
  // W times each term.
  Matrix whiten(const Whitening& whitening, const Indices& terms);
  Matrix whiten_values(const Whitening& whitening, Matrix values) const;
  // W'W times each term.
  Matrix pulled_terms(const Whitening& whitening, const Indices& terms);
  // W'vector, whose products with the terms as they are equal those of `vector` with them whitened.
  Vector pull_back(const Whitening& whitening, Vector vector) const;
  // The terms' whitened norms: under the entry, or, if it has a background, one column for each H.
  Matrix norms(const Entry& entry, const Indices& terms);
  // The whitening that keeps each row closest to itself, with the fixed terms left in.
  Matrix whiten_rows(const Entry& entry, Matrix values);

 private:
  Matrix gather(const Indices& terms) const;
  Matrix decorrelate(const Entry& entry, Matrix values) const;
  void shrink_groups(const Entry& entry, Eigen::Ref<Matrix> values) const;
  Matrix rotate(const Entry& entry, Matrix values) const;
  Matrix unrotate(const Entry& entry, Matrix values) const;
  Whitening make_whitening(const Entry& entry);

  const Design& design_;
  NoiseOptions options_;
  Vector group_sizes_;
  double null_curvature_ = 1;
  Cache<Whitening> whitenings_;
  // Rotated values, which every background shares: the fixed terms beside the responses; a term.
  Cache<Matrix> rotated_data_;
  Cache<Vector> rotated_terms_, pulled_terms_;
};

}  // namespace corrsel
