#pragma once

#include "solver/working_set.hpp"

namespace corrsel {

// A mean squared error this small a part of y'y is an exact fit.
inline constexpr double kExactFit = 1e-12;

// A sequence of sparse models: a compressed sparse column matrix, features x alphas.
struct Path {
  Index features = 0;
  std::vector<double> alphas;
  Indices starts{0};
  Indices indices;  // ascending within a model
  std::vector<double> values;
  std::vector<double> mse;  // on the design that the path was last fitted or scored on
  Indices unconverged;      // positions along the path
  bool cut_off = false;     // ended by max_features

  Index size() const { return std::ssize(alphas); }
  void reserve(Index models);
  void append(double alpha, const WorkingSet::Solution& solution, double mse);
};

struct Grid {
  Vector alphas;  // descending and positive
  // If set, alphas are fractions of the smallest alpha at which every penalised coefficient is
  // zero, and the path ends early once it fits y exactly.
  bool relative = false;
  // If set, the path also holds the empty model and the steps from there to each alpha.
  bool trace = false;
  // The path ends before its first model with more penalised variables than this.
  Index max_features = std::numeric_limits<Index>::max();
  // If set, the path goes below 1e-4 of its first alpha only while the fit is close to exact, as it
  // is when one signal dwarfs others that have yet to enter.
  bool open_ended = false;
};

// Solves along the grid with warm starts. `y` is a response of the problem's design.
Path solve_path(const Problem& problem, const Vector& y, const Grid& grid, Monitor& monitor);

// One path for each recipe, on a design made from the same raw data and then let go.
// Coefficients come back on the scale of the raw columns.
std::vector<Path> solve_paths(const MatrixView& raw, const VectorView& y,
                              const std::vector<Recipe>& recipes, const Penalty& penalty,
                              const VectorView& factors, double tolerance, const Grid& grid,
                              Index threads, Monitor& monitor);

}  // namespace corrsel
