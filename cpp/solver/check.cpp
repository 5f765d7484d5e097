#include "solver/check.hpp"

#include "common/top_scores.hpp"

namespace corrsel {

Check::Check(const Problem& problem, WorkingSet& working_set, const Residuals& residuals,
             Vector alphas, Index count, Index shortlist_size, Index skipped)
    : problem_(problem),
      working_set_(working_set),
      residuals_(residuals),
      alphas_(std::move(alphas)),
      count_(count),
      shortlist_size_(shortlist_size),
      skipped_(skipped),
      scale_(residuals_.colwise().norm().transpose().cwiseQuotient(alphas_).maxCoeff()) {
  if (scale_ == 0) scale_ = 1;
}

std::vector<Check::Verdict> Check::run(std::span<const Check> checks) {
  const Design& design = checks.front().problem_.design;
  Index total = 0;
  for (const Check& check : checks) total += check.alphas_.size();
  Panels::Vectors vectors(design.rows(), total);
  Index next = 0;
  for (const Check& check : checks) {
    for (Index t = 0; t < check.alphas_.size(); ++t) {
      const double unit = 1 / (check.alphas_[t] * check.scale_);
      vectors.col(next++) = (check.residuals_.col(t).head(design.rows()) * unit).cast<float>();
    }
  }
  const Eigen::ArrayXXf products = design.panels().products(vectors);
  std::vector<Verdict> verdicts;
  next = 0;
  for (const Check& check : checks) {
    verdicts.push_back(check.judge(products.middleCols(next, check.alphas_.size())));
    next += check.alphas_.size();
  }
  return verdicts;
}

Check::Verdict Check::judge(const Products& products) const {
  Eigen::ArrayXf scratch = problem_.relative_reach;
  for (const Variable* member : working_set_.members()) scratch[member->index] = 0;
  if (skipped_ >= 0) scratch[skipped_] = 0;
  Index passed = 0, violator = -1;
  while (passed < count_ && (violator = find_violator(passed, products, scratch)) < 0) ++passed;

  // Solutions after a failure were built on it, and say little about what will enter.
  const Index now = violator < 0 ? std::max<Index>(count_ - 1, 0) : passed;
  const Index soon = violator < 0 ? products.cols() - 1 : passed;
  scratch = products.col(now).abs().max(products.col(soon).abs()) * problem_.relative_reach;
  if (skipped_ >= 0) scratch[skipped_] = 0;
  Indices shortlist = top_scores(scratch, shortlist_size_);
  if (violator >= 0) shortlist.insert(std::ranges::lower_bound(shortlist, violator), violator);
  return {passed, std::move(shortlist)};
}

// Returns a column that would enter solution t, or -1. `reach` is zero for those not in question.
Index Check::find_violator(Index t, const Products& products, const Eigen::ArrayXf& reach) const {
  const float error = problem_.design.panels().error_bound();
  // The allowance covers the rounding of the bounds themselves.
  const float limit = std::min((1 - 1e-6) / (scale_ * problem_.longest_reach), 1e30);
  constexpr Index kBlock = 256;
  for (Index first = 0; first < reach.size(); first += kBlock) {
    const Index width = std::min(kBlock, reach.size() - first);
    const auto bounds =
        (products.col(t).segment(first, width).abs() + error) * reach.segment(first, width);
    if (bounds.maxCoeff() <= limit) continue;
    for (Index i = 0; i < width; ++i) {
      if (bounds[i] > limit && working_set_.would_enter(first + i, residuals_.col(t), alphas_[t])) {
        return first + i;
      }
    }
  }
  return -1;
}

}  // namespace corrsel
