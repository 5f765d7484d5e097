#pragma once

#include <variant>

#include "solver/working_set.hpp"

namespace corrsel {

// A mean squared error this small a part of y'y is an exact fit.
inline constexpr double kExactFit = 1e-12;
// A family whose deviance is this small a part of the empty model's is saturated: the classes are
// separated or the events ranked, and coefficients can only grow. glmnet stops at the same point.
inline constexpr double kSaturated = 1e-3;

// A sequence of sparse models: a compressed sparse column matrix, features x alphas.
struct Path {
  Index features = 0;
  std::vector<double> alphas;
  Indices starts{0};
  Indices indices;  // ascending within a model
  std::vector<double> values;
  // On the design that the path was last fitted or scored on.
  std::vector<double> deviances;  // means: for least squares, the mean squared errors
  std::vector<double> intercepts;
  Indices unconverged;   // positions along the path
  bool cut_off = false;  // ended by max_features

  Index size() const { return std::ssize(alphas); }
  void reserve(Index models);
  void append(double alpha, const WorkingSet::Solution& solution, double deviance,
              double intercept);
};

struct Grid {
  Vector alphas;  // descending and positive
  // If set, alphas are fractions of the smallest alpha at which every penalised coefficient is
  // zero, and the path ends early once it fits y exactly or saturates.
  bool relative = false;
  // If set, the path also holds the empty model and the steps from there to each alpha.
  bool trace = false;
  // The path ends before its first model with more penalised variables than this.
  Index max_features = std::numeric_limits<Index>::max();
  // If set, the path goes below 1e-4 of its first alpha only while the fit is close to exact, as it
  // is when one signal dwarfs others that have yet to enter.
  bool open_ended = false;
};

// All that decides a path but the data.
struct PathSettings {
  Penalty penalty;
  VectorView factors;
  double tolerance;
  const Grid& grid;
};

// Solves along the grid with warm starts.
Path solve_path(const Design& design, const Family& family, const PathSettings& settings,
                Monitor& monitor);

// One path for each recipe, on a design made from the same raw data and then let go. Each has its
// family, or else all are least squares on the raw `y`. Coefficients and intercepts come back on
// the scale of the raw columns.
using Outcomes = std::variant<Vector, std::vector<const Family*>>;
std::vector<Path> solve_paths(const MatrixView& raw, const Outcomes& outcomes,
                              const std::vector<Recipe>& recipes, const PathSettings& settings,
                              Index threads, Monitor& monitor);

}  // namespace corrsel
