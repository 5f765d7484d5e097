#pragma once

#include "common/types.hpp"

namespace corrsel {

// The ascending positions of the highest positive scores: at least `count` of them, if there are so
// many, and at most a quarter more. Of equal scores the first are taken. Scores are not negative.
Indices top_scores(const Eigen::Ref<const Eigen::ArrayXf>& scores, Index count);

}  // namespace corrsel
