// Random draws. The standard fixes the engine's output but not that of its distributions, so the
// draws are made here, and a seed means the same everywhere.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "common/types.hpp"

namespace corrsel {

inline double log_sum_exp(const Vector& logs) {
  const double largest = logs.maxCoeff();
  return largest + std::log((logs.array() - largest).exp().sum());
}

// Lays the weights end to end and returns the one that covers `position`, which becomes the
// distance into it. A position that rounding has pushed past the end gets the last positive weight.
template <class Weights>
Index locate(const Weights& weights, double& position) {
  Index last = 0;
  for (Index i = 0; i < weights.size(); ++i) {
    if (position < weights[i]) return i;
    position -= weights[i];
    if (weights[i] > 0) last = i;
  }
  position = kInfinity;
  return last;
}

class Random {
 public:
  Random(std::uint64_t seed, Index stream) {
    std::seed_seq words{seed & 0xffffffff, seed >> 32, static_cast<std::uint64_t>(stream)};
    engine_.seed(words);
  }

  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }  // in [0, 1)
  Index below(Index bound) { return static_cast<Index>(engine_() % bound); }
  bool accepts(double log_ratio) { return std::log1p(-uniform()) < log_ratio; }  // Metropolis

  // Box and Muller's.
  double normal() {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  // Marsaglia and Tsang's (2000) for a gamma law, which needs a shape of at least 1.
  double chi_square(Index dof) {
    if (dof == 1) return std::pow(normal(), 2);
    const double d = dof / 2.0 - 1.0 / 3;
    while (true) {
      const double z = normal(), v = std::pow(1 + z / std::sqrt(9 * d), 3);
      if (v > 0 && std::log1p(-uniform()) < z * z / 2 + d * (1 - v + std::log(v))) return 2 * d * v;
    }
  }

  Index choose(const Vector& log_weights) {
    const Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
    double position = uniform() * weights.sum();
    return locate(weights, position);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace corrsel
