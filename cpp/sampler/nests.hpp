// Credible sets: correlated columns, of which one belongs though the data cannot say which.
#pragma once

#include "common/parallel.hpp"
#include "common/types.hpp"

namespace corrsel {

inline constexpr float kLeastPurity = 0.5f;  // the least absolute correlation within a set
// A set that is less probable is no finding at any rate of error.
inline constexpr double kLeastCover = 0.5;

// Sets that each add one column to the one before.
struct Nest {
  Indices members;
  std::vector<double> covers;  // the probability that at least one member is in the model
  std::vector<double> purities;
};

// The columns worth a place in a set, the most probable first.
struct Contenders {
  Eigen::MatrixXf units;  // of norm 1
  Vector probabilities;
  std::vector<Indices> draws;  // the contenders that each holds
};

// One nest from each probable column, if it grows probable enough.
std::vector<Nest> grow_nests(const Contenders& contenders, Monitor& monitor);

}  // namespace corrsel
