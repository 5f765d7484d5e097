#include "screening/neighbours.hpp"

#include "common/shortlist.hpp"

namespace corrsel {

std::vector<Indices> closest_columns(const Design& design, const Indices& columns,
                                     const VectorView& eligible, Index count, Monitor& monitor) {
  Panels::Vectors vectors(design.rows(), columns.size());
  for (Index t = 0; t < vectors.cols(); ++t) {
    vectors.col(t) = design.column(columns[t]).head(design.rows()).normalized().cast<float>();
  }
  std::vector<Shortlist> lists(columns.size(), Shortlist(count));
  design.panels().multiply(vectors, [&](Index first, const Panels::Tile<float>& products) {
    if (first % 1024 == 0) monitor.check();
    const Index width = std::min(Panels::kWidth, design.cols() - first);
    for (Index t = 0; t < products.cols(); ++t) {
      if (products.col(t).abs().maxCoeff() <= lists[t].cutoff()) continue;
      for (Index lane = 0; lane < width; ++lane) {
        lists[t].offer(first + lane, std::abs(products(lane, t)) * eligible[first + lane]);
      }
    }
  });
  std::vector<Indices> closest;
  for (Shortlist& list : lists) closest.push_back(list.columns());
  return closest;
}

}  // namespace corrsel
