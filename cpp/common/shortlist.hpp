#pragma once

#include <algorithm>

#include "common/types.hpp"

namespace corrsel {

// The columns with the highest positive scores in a stream, in constant time for each on average.
class Shortlist {
 public:
  explicit Shortlist(Index size) : size_(size) {}

  // No score up to this can make the list.
  double cutoff() const { return cutoff_; }

  void offer(Index column, double score) {
    if (!(score > cutoff_)) return;
    entries_.push_back({score, column});
    if (std::ssize(entries_) >= 2 * size_) trim();
  }

  // In ascending order. Of equal scores, those of the lowest columns are kept.
  Indices columns() {
    trim();
    Indices columns;
    for (const Entry& entry : entries_) columns.push_back(entry.column);
    std::ranges::sort(columns);
    return columns;
  }

 private:
  struct Entry {
    double score;
    Index column;
  };

  void trim() {
    if (std::ssize(entries_) <= size_) return;
    std::ranges::nth_element(entries_, entries_.begin() + size_, [](Entry a, Entry b) {
      return a.score != b.score ? a.score > b.score : a.column < b.column;
    });
    cutoff_ = entries_[size_].score;
    entries_.resize(size_);
  }

  Index size_;
  double cutoff_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace corrsel
