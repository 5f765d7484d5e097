#include "prepare/panels.hpp"

#include <utility>

#include "common/kernels.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace corrsel {
namespace {

// Two accumulators a vector must fit in half the registers: AVX-512 has 32, the others 16.
constexpr Index kMaxDepth = kPackSize<float> == 16 ? 8 : 4;

// Multiplies one panel by the vectors from `first` on. The folds unroll over the vectors, which
// keeps every accumulator in a register.
template <Index... kVector>
void multiply_block(std::integer_sequence<Index, kVector...>, const float* panel,
                    const Panels::Vectors& vectors, Index first, float* out, Index stride) {
  constexpr Index kHalf = kPackSize<float>;
  Pack<float> low[sizeof...(kVector)], high[sizeof...(kVector)];
  ((low[kVector].setZero(), high[kVector].setZero()), ...);
  const float* row = vectors.data() + first;
  for (Index i = 0; i < vectors.rows(); ++i, panel += Panels::kWidth, row += vectors.cols()) {
    const Pack<float> left = pack_at(panel), right = pack_at(panel + kHalf);
    ((low[kVector] += left * row[kVector], high[kVector] += right * row[kVector]), ...);
  }
  ((pack_at(out + (first + kVector) * stride) = low[kVector]), ...);
  ((pack_at(out + (first + kVector) * stride + kHalf) = high[kVector]), ...);
}

// Takes the vectors in blocks of kDepth, and what is left in smaller blocks.
template <Index kDepth>
void multiply_panel(const float* panel, const Panels::Vectors& vectors, Index first, float* out,
                    Index stride) {
  for (; first + kDepth <= vectors.cols(); first += kDepth) {
    multiply_block(std::make_integer_sequence<Index, kDepth>(), panel, vectors, first, out, stride);
  }
  if constexpr (kDepth > 1) multiply_panel<kDepth / 2>(panel, vectors, first, out, stride);
}

}  // namespace

Panels::Panels(Index rows, Index cols)
    : rows_(rows), cols_(round_up(cols, kWidth)), data_(new Lanes<float>[cols_ / kWidth * rows]) {
#ifdef __linux__
  // As NumPy does for large arrays. Faulting in small pages takes longer than filling them.
  constexpr std::size_t kHugePage = 1 << 21;
  void* start = data_.get();
  std::size_t bytes = sizeof(float) * rows_ * cols_;
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

void Panels::write_dense(Eigen::Ref<Vectors> out) const {
  const Lanes<float>* line = data_.get();
  for (Index first = 0; first < out.cols(); first += kWidth) {
    const Index width = std::min(kWidth, out.cols() - first);
    for (Index i = 0; i < rows_; ++i) out.row(i).segment(first, width) = line++->head(width);
  }
}

Eigen::ArrayXXf Panels::products(const Vectors& vectors) const {
  Eigen::ArrayXXf products(cols_, vectors.cols());
  for (Index j = 0; j < cols_; j += kWidth) {
    multiply_panel<kMaxDepth>(data_[j / kWidth * rows_].data(), vectors, 0, products.data() + j,
                              cols_);
  }
  return products;
}

}  // namespace corrsel
