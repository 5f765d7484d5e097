// Sets a kernel's rate against what one core of this machine is measured to do.
#pragma once

#include <benchmark/benchmark.h>

#include "common/types.hpp"

namespace corrsel::micro {

// `flops` is the least that one iteration needs. The peak is that of multiply-adds in registers.
template <class Scalar>
void report_arithmetic(benchmark::State& state, double flops);

// `bytes` is the least that one iteration reads. The peak is that of summing a buffer as large as
// the kernel's data, which therefore sits in the same cache.
void report_bandwidth(benchmark::State& state, double bytes, Index footprint);

}  // namespace corrsel::micro
