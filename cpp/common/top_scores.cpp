#include "common/top_scores.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace corrsel {
namespace {

// Floats that are not negative are ordered as their bits are, and integer loops vectorise.
std::int32_t rank_of(float score) { return std::bit_cast<std::int32_t>(score); }

Index count_above(const float* scores, Index size, std::int32_t cutoff) {
  std::int32_t count = 0;  // in lanes as wide as a score; no design has 2³¹ columns
  for (Index i = 0; i < size; ++i) count += rank_of(scores[i]) > cutoff;
  return count;
}

// One bit for each of up to 32 scores.
std::uint32_t flag_above(const float* scores, int size, std::int32_t cutoff) {
  std::uint32_t flags = 0;
  for (int i = 0; i < size; ++i) flags |= std::uint32_t{rank_of(scores[i]) > cutoff} << i;
  return flags;
}

}  // namespace

// Bisects for a cutoff. Counting has no branches, which makes it far quicker than a partial sort.
Indices top_scores(const Eigen::Ref<const Eigen::ArrayXf>& scores, Index count) {
  constexpr std::int32_t kOctave = 1 << 23;
  constexpr Index kBlock = 32;
  const Index size = scores.size(), most = count + count / 4;
  // Invariant: fewer than `count` are above `high`, and `low` is 0 or has enough above it.
  std::int32_t low = 0, high = std::max(rank_of(scores.maxCoeff()), 0), step = kOctave / 2;
  Index above_high = 0;
  while (high - low > 1) {
    const std::int32_t middle = high - std::min(step, (high - low) / 2);
    const Index above = count_above(scores.data(), size, middle);
    if (above > most) {
      low = middle;
    } else {
      high = middle, above_high = above;
      if (above >= count) break;
      step = std::min(step, 64 * kOctave) * 2;
    }
  }

  Index ties = high > 0 ? count - above_high : 0;  // wanted of the scores equal to `high`
  const std::int32_t cutoff = ties > 0 ? high - 1 : high;
  Indices positions;
  positions.reserve(std::min(most, size));
  for (Index first = 0; first < size; first += kBlock) {
    std::uint32_t hits = flag_above(scores.data() + first, std::min(kBlock, size - first), cutoff);
    for (; hits != 0; hits &= hits - 1) {
      const Index i = first + std::countr_zero(hits);
      if (rank_of(scores[i]) > high || ties-- > 0) positions.push_back(i);
    }
  }
  return positions;
}

}  // namespace corrsel
