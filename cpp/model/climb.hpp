#pragma once

#include "common/parallel.hpp"
#include "model/evidence.hpp"

namespace corrsel {

struct Summit {
  State state;  // its terms ascend
  double log_posterior;
};

// The kinds of term that a climb may take in.
struct Intake {
  bool columns, rows;
};

// Climbs from a state to one nearby that is more probable than its neighbours. Each turn takes in
// the terms that best fit the residual, drops terms one by one down to the best number, and then
// tries the other options of each part of the noise.
Summit climb(Noise& noise, const Prior& prior, State start, Intake intake, Monitor& monitor);

}  // namespace corrsel
