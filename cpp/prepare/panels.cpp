#include "prepare/panels.hpp"

#include <utility>

#include "common/kernels.hpp"

namespace corrsel {
namespace {

// Two accumulators a vector must fit in half the registers: AVX-512 has 32, the others 16.
constexpr Index kMaxDepth = kPackSize<float> == 16 ? 8 : 4;

// The folds unroll over the vectors, which keeps every accumulator in a register.
template <Index... kVector>
void multiply_block(std::integer_sequence<Index, kVector...>, const float* panel, Index rows,
                    const float* vectors, Index stride, float* out) {
  constexpr Index kHalf = kPackSize<float>;
  Pack<float> low[sizeof...(kVector)], high[sizeof...(kVector)];
  ((low[kVector].setZero(), high[kVector].setZero()), ...);
  for (Index i = 0; i < rows; ++i, panel += Panels::kWidth, vectors += stride) {
    const Pack<float> left = pack_at(panel), right = pack_at(panel + kHalf);
    ((low[kVector] += left * vectors[kVector], high[kVector] += right * vectors[kVector]), ...);
  }
  ((pack_at(out + kVector * Panels::kWidth) = low[kVector]), ...);
  ((pack_at(out + kVector * Panels::kWidth + kHalf) = high[kVector]), ...);
}

// Takes the vectors from `first` on in blocks of kDepth, and what is left in smaller blocks.
template <Index kDepth>
void multiply_panel(const float* panel, const Panels::Vectors& vectors, Index first,
                    Panels::Tile<float>& out) {
  for (; first + kDepth <= vectors.cols(); first += kDepth) {
    multiply_block(std::make_integer_sequence<Index, kDepth>(), panel, vectors.rows(),
                   vectors.data() + first, vectors.cols(), out.col(first).data());
  }
  if constexpr (kDepth > 1) multiply_panel<kDepth / 2>(panel, vectors, first, out);
}

}  // namespace

Panels::Panels(Index rows, Index cols)
    : rows_(rows), cols_(cols), data_(kWidth, round_up(cols, kWidth) / kWidth * rows) {}

void Panels::multiply(const Vectors& vectors, const Visitor& visit) const {
  Tile<float> products(kWidth, vectors.cols());
  for (Index first = 0; first < cols_; first += kWidth) {
    multiply_panel<kMaxDepth>(data_.data() + first * rows_, vectors, 0, products);
    visit(first, products);
  }
}

}  // namespace corrsel
