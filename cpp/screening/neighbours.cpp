#include "screening/neighbours.hpp"

#include "common/top_scores.hpp"

namespace corrsel {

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
