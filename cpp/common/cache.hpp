#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "common/types.hpp"

namespace corrsel {

// The most recent results of a pure function, for all threads. A value lives on while it is held.
template <class Value>
class Cache {
 public:
  using Handle = std::shared_ptr<const Value>;

  explicit Cache(Index capacity = std::numeric_limits<Index>::max()) : capacity_(capacity) {}

  // Null if absent.
  Handle find(Index key) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second;
  }

  // Two threads may both compute a value. They get the same one, so either can be kept.
  Handle store(Index key, Value value) {
    Handle handle = std::make_shared<const Value>(std::move(value));
    const std::lock_guard lock(mutex_);
    if (values_.emplace(key, handle).second) arrivals_.push_back(key);
    if (std::ssize(arrivals_) > capacity_) {
      values_.erase(arrivals_.front());
      arrivals_.pop_front();
    }
    return handle;
  }

  template <class Compute>
  Handle get(Index key, const Compute& compute) {
    Handle found = find(key);
    return found ? found : store(key, compute());
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Index, Handle> values_;
  std::deque<Index> arrivals_;  // the keys, oldest first
  Index capacity_;
};

}  // namespace corrsel
