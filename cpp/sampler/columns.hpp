#pragma once

#include "common/cache.hpp"
#include "common/parallel.hpp"
#include "common/types.hpp"
#include "model/noise.hpp"

namespace corrsel {

// Passes over all terms take them in blocks that fit in registers.
inline constexpr Index kBlockSize = 2 * Panels::kWidth;
using Block = Eigen::Array<float, kBlockSize, 1>;
// One value a slot: the columns and then the rows that may be wild, each up to a whole block.
using PerSlot = Eigen::ArrayXf;

inline auto block_at(const PerSlot& values, Index first) {
  return Eigen::Map<const Block, Eigen::AlignedMax>(values.data() + first);
}

inline auto block_at(PerSlot& values, Index first) {
  return Eigen::Map<Block, Eigen::AlignedMax>(values.data() + first);
}

// What the sampler needs to know of a term, under one whitening, while it is in the model.
struct Column {
  Index index, slot;
  Vector values;                 // of norm 1
  Vector response_correlations;  // by scale
  PerSlot correlations;
};

using Member = std::shared_ptr<const Column>;

// The sampler's view of a design. X is never whitened: a term's correlations come from its own
// whitened values, pulled back. They cost O(np), so the recent ones are kept, for all threads.
class Columns {
 public:
  Columns(Noise& noise, const Indices& rows, Monitor& monitor);

  Index slots() const { return std::ssize(terms_); }
  Index first_row_slot() const { return round_up(noise_.design().cols(), kBlockSize); }
  Index term_at(Index slot) const { return terms_[slot]; }  // negative in the padding
  Index slot_of(Index term) const;

  Member get(const Entry& entry, Index term);
  Cache<PerSlot>::Handle response_correlations(const Entry& entry);
  // Its products with all the terms, whitened and at norm 1.
  PerSlot correlate(const Entry& entry, const Vector& whitened);

 private:
  Eigen::ArrayXXf inverse_norms(const Entry& entry);

  Noise& noise_;
  Monitor& monitor_;
  Indices terms_;
  std::mutex norms_mutex_;  // they take so long that a second thread had better wait
  Cache<Eigen::ArrayXXf> inverse_norms_;
  Cache<PerSlot> responses_;
  Cache<Column> members_;
};

}  // namespace corrsel
