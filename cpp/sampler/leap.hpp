#pragma once

#include <optional>

#include "common/random.hpp"
#include "model/prior.hpp"

namespace corrsel {

// A way between two modes that single steps would seldom take. It exchanges the terms and the
// noise in which they differ and keeps the rest, so it undoes itself and Metropolis's rule applies.
class Leap {
 public:
  Leap(const State& first, const State& second);

  // Nothing unless the state has all of one side's own terms and none of the other's.
  // New terms draw their widths from the prior, which therefore cancels.
  std::optional<State> from(State state, const Prior& prior, Random& random) const;

 private:
  std::array<Indices, 2> own_terms_;  // ascending
  std::array<Entry, 2> entries_;
};

}  // namespace corrsel
