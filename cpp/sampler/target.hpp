#pragma once

#include "model/noise.hpp"
#include "model/prior.hpp"
#include "sampler/columns.hpp"

namespace corrsel {

// The posterior that every chain samples.
struct Target {
  Noise& noise;
  const Prior& prior;
  Columns& columns;
};

}  // namespace corrsel
