#include "screening/neighbours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "common/random.hpp"
#include "common/top_scores.hpp"

namespace corrsel {
namespace {

// The signs of a column's products with random vectors. Two columns at an angle θ agree in each
// with probability 1 - θ/π (Charikar 2002), which is 0.9 at a correlation of 0.95.
constexpr int kWords = 4, kBits = 64 * kWords;
using Signature = std::array<std::uint64_t, kWords>;
// Each order puts such a pair side by side with probability 1/6 among 100,000 columns.
constexpr int kOrders = 32;
constexpr Index kWindow = 2;

std::vector<Signature> sign_columns(const Design& design, Monitor& monitor) {
  Random random(0, 0);
  std::vector<Signature> signatures(design.cols());
  Panels::Vectors probes(design.rows(), 8);
  for (int first = 0; first < kBits; first += 8) {
    monitor.check();
    for (float& value : probes.reshaped()) value = random.uniform() - 0.5;
    const Eigen::ArrayXXf products = design.panels().products(probes);
    for (int t = 0; t < 8; ++t) {
      for (Index j = 0; j < design.cols(); ++j) {
        signatures[j][first / 64] |= std::uint64_t{products(j, t) > 0} << (first % 64 + t);
      }
    }
  }
  return signatures;
}

int distance(const Signature& a, const Signature& b) {
  int differing = 0;
  for (int word = 0; word < kWords; ++word) differing += std::popcount(a[word] ^ b[word]);
  return std::min(differing, kBits - differing);  // a negated column is as close
}

}  // namespace

Indices likely_partners(const Design& design, const VectorView& eligible, Monitor& monitor) {
  const std::vector<Signature> signatures = sign_columns(design, monitor);
  Indices partners(design.cols());
  std::iota(partners.begin(), partners.end(), 0);
  std::vector<int> nearest(design.cols(), kBits);
  const auto compare = [&](Index j, Index k) {
    const int apart = distance(signatures[j], signatures[k]);
    if (apart < nearest[j]) nearest[j] = apart, partners[j] = k;
    if (apart < nearest[k]) nearest[k] = apart, partners[k] = j;
  };
  std::vector<std::uint64_t> keys;  // 32 signs, and then the column
  for (int order = 0; order < kOrders; ++order) {
    monitor.check();
    keys.clear();
    for (Index j = 0; j < design.cols(); ++j) {
      std::uint64_t signs = std::rotl(signatures[j][order % kWords], order / kWords * 8);
      if (signs >> 63) signs = ~signs;
      if (eligible[j] > 0) keys.push_back(signs >> 32 << 32 | j);
    }
    std::ranges::sort(keys);
    for (Index i = 0; i < std::ssize(keys); ++i) {
      for (Index other = std::max<Index>(i - kWindow, 0); other < i; ++other) {
        compare(keys[i] & 0xffffffff, keys[other] & 0xffffffff);
      }
    }
  }
  return partners;
}

std::vector<Indices> closest_columns(const Design& design, const Indices& columns,
                                     const VectorView& eligible, Index count, Monitor& monitor) {
  constexpr Index kColumnsPerPass = 8;
  const Eigen::ArrayXf mask = eligible.cast<float>();
  std::vector<Indices> closest;
  for (Index done = 0; done < std::ssize(columns); done += kColumnsPerPass) {
    monitor.check();
    Panels::Vectors vectors(design.rows(), std::min(kColumnsPerPass, std::ssize(columns) - done));
    for (Index t = 0; t < vectors.cols(); ++t) {
      vectors.col(t) =
          design.column(columns[done + t]).head(design.rows()).normalized().cast<float>();
    }
    const Eigen::ArrayXXf correlations = design.panels().products(vectors);
    for (Index t = 0; t < vectors.cols(); ++t) {
      closest.push_back(top_scores(correlations.col(t).head(design.cols()).abs() * mask, count));
    }
  }
  return closest;
}

}  // namespace corrsel
