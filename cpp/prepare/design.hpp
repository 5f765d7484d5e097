#pragma once

#include "common/types.hpp"
#include "prepare/panels.hpp"

namespace corrsel {

// How to get a design from a raw matrix. The data, its folds and half-samples are centred, with
// multipliers √(w/Σw); rotated rows are not, and carry the n of the data that they came from.
// Either way the loss is |y - Xb|²/2, and a standardised column has norm 1.
struct Recipe {
  Indices rows;
  Vector multipliers;  // one for each of `rows`
  bool centre = true;
  bool standardize = true;
  Indices covariates;  // projected out last, with no second scaling
  // For rotated rows, the columns' norms before. Standardising restores them, and a column that has
  // lost nearly all of its norm is dropped.
  Vector former_norms;
};

// The prepared matrix that every method works on. Its float64 form is never stored: a pass over
// all columns uses the float32 panels, and the few that matter are rebuilt from the raw matrix,
// which must outlive the design. A column that vanishes (a constant, a covariate) is all zero.
class Design {
 public:
  struct Response {
    Vector values;  // padded
    double mean;
  };

  Design(const MatrixView& raw, Recipe recipe);

  Index rows() const { return std::ssize(recipe_.rows); }
  Index cols() const { return raw_.cols(); }
  Index raw_rows() const { return raw_.rows(); }
  // The covariates that are not constant or combinations of earlier ones.
  const Indices& independent_covariates() const { return independent_covariates_; }
  const Matrix& covariate_basis() const { return covariate_basis_; }

  // Column j is (raw - means[j]) * multipliers / scales[j], less the covariates; norms[j] is left.
  VectorView means() const { return means_.head(cols()); }
  VectorView deviations() const { return deviations_.head(cols()); }
  VectorView scales() const { return scales_.head(cols()); }
  VectorView norms() const { return norms_.head(cols()); }

  const Panels& panels() const { return panels_; }  // of the columns divided by their norms
  Vector column(Index j) const;                     // padded
  Response response(const VectorView& y) const;     // as a column, but never scaled

  void write_column(Index j, Eigen::Ref<Vector> out) const;
  void write_dense(Eigen::Ref<RowMatrix> out) const;
  Matrix multiply(const Matrix& vectors) const;  // X'vectors, in float64

 private:
  using Lanes = Panels::Lanes<double>;
  using Tile = std::vector<Lanes>;  // a panel's worth of columns, row by row
  struct Moments {
    Lanes mean, spread, norm;  // the norm before and after the covariates are projected out
  };

  template <class Values>
  double write_centred(const Values& values, Eigen::Ref<Vector> out) const;
  bool project(Eigen::Ref<Vector> values, double mean) const;
  void load_tile(Index first, Tile& tile) const;
  Moments prepare_tile(Index first, Tile& tile) const;
  template <class Visitor>
  void for_each_tile(const Visitor& visit) const;

  MatrixView raw_;
  Recipe recipe_;
  bool every_row_;  // in order
  Vector centring_weights_;
  Matrix covariate_basis_;  // orthonormal
  Indices independent_covariates_;
  Vector means_, deviations_, scales_, norms_;  // as long as a whole number of panels
  Panels panels_;
};

}  // namespace corrsel
