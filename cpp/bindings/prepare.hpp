#pragma once

#include "bindings/common.hpp"
#include "prepare/design.hpp"

namespace corrsel::bindings {

inline void check_recipe(const Recipe& recipe, const MatrixView& raw) {
  require(!recipe.rows.empty() && all_below(recipe.rows, raw.rows()), "rows are out of range");
  require(recipe.multipliers.size() == std::ssize(recipe.rows), "need one multiplier a row");
  require(all_below(recipe.covariates, raw.cols()), "covariates are out of range");
  require(recipe.former_norms.size() == 0 || recipe.former_norms.size() == raw.cols(),
          "need one former norm a column");
}

// A prepared response, as Python holds it, with the padding that the core wants.
inline Vector padded_response(const Design& design, const VectorView& y) {
  require(y.size() == design.rows() && y.allFinite(), "need one finite response a row");
  Vector values = Vector::Zero(padded(y.size()));
  values.head(y.size()) = y;
  return values;
}

}  // namespace corrsel::bindings
