// The prior over models. Python sets its constants; these are its tables.
#pragma once

#include <array>

#include "common/random.hpp"
#include "common/types.hpp"
#include "model/noise.hpp"

namespace corrsel {

// A term's coefficient, on its whitened unit vector, is N(0, σ² * widths[width]).
struct Term {
  Index index;
  Index width;
  double start = 0;  // for the search for a family's mode
};

// Columns and wild rows each have a number and a shared width of their own.
enum Kind { kColumn, kRow, kKinds };

struct State {
  std::vector<Term> terms;
  Entry entry{};
  std::array<Index, kKinds> shared_widths{};
  Index profile = 0;
  double response_start = 0;

  Indices indices() const;
};

struct Prior {
  Vector widths;
  std::array<Vector, kKinds> log_shared_widths;
  double own_width;  // the chance that a term draws any of the widths in place of the shared one
  // A profile gives each column a weight. With it, a set of k columns has the prior probability
  // exp(log_column_sets(profile, k)) times their weights and times the root of their correlations'
  // determinant, which keeps a cause from being split among its near-copies (George 2010).
  RowMatrix profiles, log_column_sets;
  Vector log_row_sets;  // of one set of so many wild rows

  // The correlations get this ridge, which keeps their determinant within reach of float32.
  static constexpr double kDilutionRidge = 1e-4;

  Kind kind(Index term) const { return term < profiles.cols() ? kColumn : kRow; }
  std::array<Index, kKinds> sizes(const State& state) const;
  // -infinity for more terms than are allowed.
  double log_set(Kind kind, Index size, Index profile) const;
  // By profile, without the determinant.
  Vector log_support(const State& state) const;

  Index draw_width(Index shared, Random& random) const;
  // Redraws the shared widths and then the terms', given their squared coefficients over σ².
  // Without `random`, takes the most probable.
  void set_widths(State& state, const Vector& squares, Random* random) const;
  // With the shared widths summed out.
  double log_widths(const State& state) const;
};

// The logs of e_0, ..., e_degree, where e_k sums the products of all sets of k weights.
Vector log_symmetric_polynomials(const VectorView& weights, Index degree);

}  // namespace corrsel
