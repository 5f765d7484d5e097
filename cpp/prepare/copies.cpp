#include "prepare/copies.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace corrsel {
namespace {

constexpr Index kProbes = 3;

// Absolute products with fixed unit vectors. Those of copies differ by at most kCopyDistance.
Matrix fingerprints(const Design& design) {
  std::minstd_rand random;
  Matrix probes(design.rows(), kProbes);
  for (double& value : probes.reshaped()) value = 1.0 * random() / random.max() - 0.5;
  probes.colwise().normalize();
  return design.multiply(probes).array().abs().colwise() / design.norms().array();
}

bool are_copies(const Design& design, Index j, Index k) {
  const Vector a = design.column(j).normalized(), b = design.column(k).normalized();
  return std::min((a - b).norm(), (a + b).norm()) <= kCopyDistance;
}

}  // namespace

Indices label_copies(const Design& design, Monitor& monitor) {
  const Matrix prints = fingerprints(design);
  std::vector<std::pair<double, Index>> order;
  for (Index j = 0; j < design.cols(); ++j) {
    if (design.norms()[j] > 0) order.emplace_back(prints(j, 0), j);
  }
  std::ranges::sort(order);

  Indices labels(design.cols());
  std::iota(labels.begin(), labels.end(), 0);
  std::vector<std::pair<double, Index>> originals;
  for (const auto& [key, j] : order) {
    for (auto other = originals.rbegin();
         other != originals.rend() && key - other->first <= kCopyDistance; ++other) {
      const Index k = other->second;
      if ((prints.row(j) - prints.row(k)).cwiseAbs().maxCoeff() > kCopyDistance) continue;
      monitor.check();
      if (!are_copies(design, j, k)) continue;
      labels[j] = k;
      break;
    }
    if (labels[j] == j) originals.emplace_back(key, j);
  }
  return labels;
}

}  // namespace corrsel
