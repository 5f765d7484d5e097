#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "common/types.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// Passes over all columns take them in blocks that fit in registers.
inline constexpr Index kBlockSize = 2 * Panels::kWidth;
using Block = Eigen::Array<float, kBlockSize, 1>;
// One value a column, and zeros up to a whole number of blocks.
using PerColumn = Eigen::ArrayXf;

inline auto block_at(const PerColumn& values, Index first) {
  return Eigen::Map<const Block, Eigen::AlignedMax>(values.data() + first);
}

inline auto block_at(PerColumn& values, Index first) {
  return Eigen::Map<Block, Eigen::AlignedMax>(values.data() + first);
}

// What the sampler needs to know of a column while it is in the model.
struct Column {
  Index index;
  Vector values;  // of norm 1
  double response_correlation;
  PerColumn correlations;
  // Its neighbours are the other columns whose absolute correlation with it reaches this level.
  float neighbour_level;
  Index neighbours;
};

using Member = std::shared_ptr<const Column>;
using Members = std::vector<Member>;

// The sampler's view of a design. Correlations cost O(np) a column, so those of recent columns are
// kept, for all threads.
class Columns {
 public:
  Columns(const Design& design, const Vector& response);

  Index size() const { return design_.cols(); }
  Index padded_size() const { return round_up(size(), kBlockSize); }
  const PerColumn& response_correlations() const { return response_correlations_; }

  Member get(Index index);
  Members get(const Indices& indices);

 private:
  Member compute(Index index) const;
  PerColumn correlate(const Vector& values) const;

  const Design& design_;
  Vector response_;  // of norm 1, with the noise floor
  PerColumn response_correlations_;

  std::mutex mutex_;
  Members cache_;               // by index; null where absent
  std::deque<Index> arrivals_;  // the cached indices, oldest first
  Index capacity_;
};

}  // namespace corrsel
