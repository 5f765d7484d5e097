// Random draws. The standard fixes the engine's output but not that of its distributions, so the
// draws are made here, and a seed means the same everywhere.
#pragma once

#include <cmath>
#include <cstdint>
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

  Index choose(const Vector& log_weights) {
    const Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
    double position = uniform() * weights.sum();
    return locate(weights, position);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace corrsel
