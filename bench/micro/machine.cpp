#include "machine.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace corrsel::micro {
namespace {

template <class Work>
double best_seconds(const Work& work) {
  using Clock = std::chrono::steady_clock;
  double best = kInfinity;
  for (int run = 0; run < 10; ++run) {
    const auto start = Clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

// Enough independent sums to hide the latency of a multiply-add.
template <class Scalar, int... kSum>
double peak_flops(std::integer_sequence<int, kSum...>) {
  constexpr Index kSteps = 1 << 18;
  const double seconds = best_seconds([] {
    const Pack<Scalar> factor = Pack<Scalar>::Random(), term = Pack<Scalar>::Random();
    Pack<Scalar> sums[] = {Pack<Scalar>::Constant(kSum)...};
    for (Index i = 0; i < kSteps; ++i) ((sums[kSum] = sums[kSum] * factor + term), ...);
    benchmark::DoNotOptimize((sums[kSum].sum() + ...));
  });
  return 2.0 * kSteps * sizeof...(kSum) * kPackSize<Scalar> / seconds;
}

double peak_bandwidth(Index footprint) {
  const Vector buffer = Vector::Ones(footprint / sizeof(double));
  const Index passes = 1 + (Index{1} << 25) / footprint;
  const double seconds = best_seconds([&] {
    for (Index pass = 0; pass < passes; ++pass) benchmark::DoNotOptimize(buffer.sum());
  });
  return passes * footprint / seconds;
}

void report(benchmark::State& state, const char* unit, double work, double peak) {
  using benchmark::Counter;
  state.counters[unit] = Counter(work, Counter::kIsIterationInvariantRate);
  state.counters["peak"] = peak;
  state.counters["percent"] = Counter(100 * work / peak, Counter::kIsIterationInvariantRate);
}

}  // namespace

template <class Scalar>
void report_arithmetic(benchmark::State& state, double flops) {
  static const double peak = peak_flops<Scalar>(std::make_integer_sequence<int, 12>());
  report(state, "flops", flops, peak);
}

template void report_arithmetic<float>(benchmark::State&, double);
template void report_arithmetic<double>(benchmark::State&, double);

void report_bandwidth(benchmark::State& state, double bytes, Index footprint) {
  report(state, "bytes", bytes, peak_bandwidth(footprint));
}

}  // namespace corrsel::micro
