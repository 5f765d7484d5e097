#include "sampler/columns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace corrsel {
namespace {

// The cache may take as much memory as the float32 panels, and this much on smaller data.
constexpr Index kSmallCacheBytes = 64 << 20;
// A neighbour is at least this fraction as correlated with a column as its closest one.
constexpr float kNeighbourFraction = 2.0f / 3;
// Below this a correlation may be rounding, as in an orthogonal design.
constexpr float kLowestNeighbourLevel = 1e-3f;
// The share of y'y that counts as noise whatever the model. Without it an exact fit leaves only the
// slab's penalty, which a chain could lower without end by spreading effects over more columns.
constexpr double kNoiseFloor = 1e-6;

}  // namespace

Columns::Columns(const Design& design, const Vector& response)
    : design_(design),
      response_(response.normalized() * std::sqrt(1 - kNoiseFloor)),
      response_correlations_(correlate(response_)),
      cache_(size()) {
  const Index column_bytes = sizeof(float) * padded_size() + sizeof(double) * design.rows();
  capacity_ = std::max(kSmallCacheBytes / column_bytes, design.rows());
}

Member Columns::get(Index index) {
  {
    const std::lock_guard lock(mutex_);
    if (cache_[index]) return cache_[index];
  }
  // Two threads may both compute a column. They get the same values, so either can be kept.
  Member column = compute(index);
  const std::lock_guard lock(mutex_);
  if (!std::exchange(cache_[index], column)) arrivals_.push_back(index);
  if (std::ssize(arrivals_) > capacity_) {
    cache_[arrivals_.front()].reset();
    arrivals_.pop_front();
  }
  return column;
}

Members Columns::get(const Indices& indices) {
  Members members;
  for (const Index index : indices) members.push_back(get(index));
  return members;
}

Member Columns::compute(Index index) const {
  auto column = std::make_shared<Column>();
  column->index = index;
  column->values = design_.column(index).normalized();
  column->response_correlation = column->values.dot(response_);

  PerColumn& correlations = column->correlations = correlate(column->values);
  correlations[index] = 0;
  const float level =
      std::max(kNeighbourFraction * correlations.abs().maxCoeff(), kLowestNeighbourLevel);
  column->neighbour_level = level;
  column->neighbours =
      std::ranges::count_if(correlations, [=](float value) { return std::abs(value) >= level; });
  correlations[index] = 1;
  return column;
}

PerColumn Columns::correlate(const Vector& values) const {
  PerColumn products = PerColumn::Zero(padded_size());
  products.head(size()) =
      design_.panels().products(values.head(design_.rows()).cast<float>()).topRows(size());
  return products;
}

}  // namespace corrsel
