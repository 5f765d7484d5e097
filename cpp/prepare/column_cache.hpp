#pragma once

#include <cstdint>

#include "prepare/design.hpp"

namespace corrsel {

// The float64 columns that a solver has asked for, side by side in blocks that never move.
// Each has a slot, numbered in the order of first request.
class ColumnCache {
 public:
  explicit ColumnCache(const Design& design) : design_(design), slots_(design.cols(), -1) {}

  // Negative if the column was never loaded.
  Index slot(Index column) const { return slots_[column]; }

  Eigen::Map<const Vector, Eigen::AlignedMax> load(Index column) {
    std::int32_t& slot = slots_[column];
    const Index length = padded(design_.rows());
    if (slot < 0) {
      slot = size_++;
      if (slot % kBlock == 0) blocks_.emplace_back(length, kBlock);
      design_.write_column(column, blocks_.back().col(slot % kBlock));
    }
    return {blocks_[slot / kBlock].col(slot % kBlock).data(), length};
  }

 private:
  static constexpr int kBlock = 16;

  const Design& design_;
  std::vector<std::int32_t>
      slots_;  // small, as it is as long as X is wide; no design has 2³¹ columns
  std::int32_t size_ = 0;
  std::vector<Matrix> blocks_;
};

}  // namespace corrsel
