#include "solver/check.hpp"

namespace corrsel {

Check::Check(const Problem& problem, WorkingSet& working_set, Matrix residuals, Vector alphas,
             Index count, Index shortlist_size, Index skipped)
    : problem_(problem),
      working_set_(working_set),
      residuals_(std::move(residuals)),
      alphas_(std::move(alphas)),
      passed_(count),
      skipped_(skipped),
      scale_(residuals_.colwise().norm().transpose().cwiseQuotient(alphas_).maxCoeff()),
      error_(problem.design.panels().error_bound()),
      shortlist_(shortlist_size) {
  if (scale_ == 0) scale_ = 1;
}

void Check::run(std::span<Check> checks) {
  const Design& design = checks.front().problem_.design;
  Indices starts{0};
  for (const Check& check : checks) starts.push_back(starts.back() + check.alphas_.size());
  Panels::Vectors vectors(design.rows(), starts.back());
  for (Index c = 0; c < std::ssize(checks); ++c) {
    const Check& check = checks[c];
    for (Index t = 0; t < check.alphas_.size(); ++t) {
      const double unit = 1 / (check.alphas_[t] * check.scale_);
      vectors.col(starts[c] + t) =
          (check.residuals_.col(t).head(design.rows()) * unit).cast<float>();
    }
  }
  design.panels().multiply(vectors, [&](Index first, const Panels::Tile<float>& products) {
    for (Index c = 0; c < std::ssize(checks); ++c) {
      checks[c].observe(first, products.middleCols(starts[c], starts[c + 1] - starts[c]));
    }
  });
  for (Check& check : checks) check.conclude();
}

// A score is the largest |gradient| over the entry threshold: above 1, the column would enter.
inline void Check::observe(Index first_column, const Products& products) {
  Panels::Lanes<float> peak = products.col(0).abs();
  for (Index t = 1; t < products.cols(); ++t) peak = peak.max(products.col(t).abs());
  const auto reach = problem_.reach.segment<Panels::kWidth>(first_column).array();
  const Panels::Lanes<double> scores = (peak.cast<double>() + error_) * reach * scale_;
  const double notable = std::min(shortlist_.cutoff(), passed_ > 0 ? 1 : kInfinity);
  if (scores.maxCoeff() <= notable) return;

  // Gathered without a branch, as most lanes fail and no predictor knows which.
  std::array<int, Panels::kWidth> lanes;
  int count = 0;
  for (int lane = 0; lane < Panels::kWidth; ++lane) {
    lanes[count] = lane;
    count += scores[lane] > notable;
  }
  for (const int lane : std::span(lanes).first(count)) {
    const Index column = first_column + lane;
    if (column == skipped_) continue;
    if (scores[lane] > 1) {
      if (working_set_.is_active(column)) continue;
      if (!working_set_.contains(column)) examine(column, lane, products);
    }
    shortlist_.offer(column, scores[lane]);
  }
}

void Check::examine(Index column, Index lane, const Products& products) {
  const double reach = problem_.reach[column] * scale_;
  for (Index t = 0; t < passed_; ++t) {
    const double product = std::abs(products(lane, t));
    if ((product - error_) * reach > 1) {
      passed_ = t, culprit_ = column;
    } else if ((product + error_) * reach > 1) {
      close_calls_.emplace_back(t, column);
    }
  }
}

void Check::conclude() {
  std::ranges::sort(close_calls_);
  for (const auto& [t, column] : close_calls_) {
    if (t >= passed_) break;
    if (working_set_.would_enter(column, residuals_.col(t), alphas_[t])) {
      passed_ = t, culprit_ = column;
    }
  }
}

Indices Check::shortlist() {
  Indices columns = shortlist_.columns();
  if (culprit_ >= 0) columns.push_back(culprit_);
  return columns;
}

}  // namespace corrsel
