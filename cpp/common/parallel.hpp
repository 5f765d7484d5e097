// Threads and interruption. Threads are joined within the call, so a later fork is safe.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <thread>

#include "common/types.hpp"

namespace corrsel {

// Lets the caller follow and interrupt long work. The callback runs on the thread that made the
// monitor, receives the number of tasks finished since its last call, and throws to interrupt.
class Monitor {
 public:
  static constexpr std::chrono::milliseconds kInterval{50};
  struct Cancelled {};

  explicit Monitor(std::function<void(Index)> callback = [](Index) {})
      : callback_(std::move(callback)) {}

  // Cheap enough to call every few microseconds, from any thread.
  void check() {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
    if (std::this_thread::get_id() == owner_ && Clock::now() - last_report_ >= kInterval) report();
  }

  void report() {
    last_report_ = Clock::now();
    callback_(finished_.exchange(0));
  }

  void finish_task() { ++finished_; }

  // True for the first caller only, whose error is the one to pass on.
  bool cancel() { return !cancelled_.exchange(true); }

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void(Index)> callback_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_report_ = Clock::now();
  std::atomic<Index> finished_ = 0;
  std::atomic<bool> cancelled_ = false;
};

// Runs task(0), ..., task(count - 1). A task writes only its own result, so that results do not
// depend on the number of threads. The first exception stops the others and is thrown again here.
template <class Task>
void parallel_for(Index count, Index threads, Monitor& monitor, const Task& task) {
  std::atomic<Index> next = 0;
  std::exception_ptr error;
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      if (monitor.cancel()) error = std::current_exception();
    }
  };
  const auto take_tasks = [&] {
    for (Index i = next++; i < count; i = next++) {
      monitor.check();
      task(i);
      monitor.finish_task();
    }
  };
  std::vector<std::future<void>> workers;
  guarded([&] {
    for (Index i = 1; i < std::min(threads, count); ++i) {
      workers.push_back(std::async(std::launch::async, guarded, take_tasks));
    }
    take_tasks();
    for (const auto& worker : workers) {
      while (worker.wait_for(Monitor::kInterval) != std::future_status::ready) monitor.check();
    }
  });
  workers.clear();  // joins
  if (error) std::rethrow_exception(error);
}

}  // namespace corrsel
