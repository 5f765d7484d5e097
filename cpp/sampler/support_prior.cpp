#include "sampler/support_prior.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sampler/random.hpp"

namespace corrsel {
namespace {

// An anchor's neighbours together weigh this many times as much as all other columns, the
// strangers.
constexpr double kNeighbourOdds = 9;

// The logs of e_0, ..., e_degree, where e_k sums the products of all sets of k weights. The
// recurrence runs on the ratios e_k / e_(k-1), which cannot overflow.
Vector log_symmetric_polynomials(const Eigen::ArrayXf& weights, Index degree) {
  Eigen::ArrayXd ratios = Eigen::ArrayXd::Zero(degree), next(degree);
  for (const double weight : weights) {
    const auto lower = ratios.head(degree - 1);
    next[0] = ratios[0] + weight;
    next.tail(degree - 1) = lower * (ratios.tail(degree - 1) + weight) / (lower + weight);
    ratios.swap(next);
  }
  Vector logs = Vector::Zero(degree + 1);
  for (Index k = 0; k < degree; ++k) logs[k + 1] = logs[k] + std::log(ratios[k]);
  return logs;
}

}  // namespace

SupportPrior::SupportPrior(Index columns, Vector log_size_prior, const RowMatrix& profiles,
                           Vector log_shares)
    : log_size_prior_(std::move(log_size_prior)),
      profiles_(profiles.leftCols(columns).cast<float>()),
      log_shares_(std::move(log_shares)),
      log_normalisers_(max_size() + 1, profiles.rows()),
      log_factorials_(Vector::Zero(columns)) {
  for (Index i = 0; i < profiles.rows(); ++i) {
    log_normalisers_.col(i) = log_symmetric_polynomials(profiles.row(i).cast<float>(), max_size());
  }
  for (Index i = 1; i < columns; ++i) {
    log_factorials_[i] = log_factorials_[i - 1] + std::log(i);
  }
}

Vector SupportPrior::log_joint(const Members& members) const {
  const Index size = std::ssize(members);
  Vector logs(profiles() + size);
  for (Index i = 0; i < profiles(); ++i) {
    logs[i] = log_constant({i, nullptr}, size);
    for (const Member& member : members) logs[i] += std::log(profiles_(i, member->index));
  }
  for (Index i = 0; i < size; ++i) {
    const Column& anchor = *members[i];
    const Index strangers = std::ranges::count_if(members, [&](const Member& member) {
      return std::abs(anchor.correlations[member->index]) < anchor.neighbour_level;
    });
    logs[profiles() + i] = log_constant(emphasis(profiles() + i, members), size) +
                           strangers * std::log(stranger_weight(anchor));
  }
  return logs;
}

Emphasis SupportPrior::emphasis(Index position, const Members& members) const {
  if (position < profiles()) return {position, nullptr};
  return {profiles(), members[position - profiles()]};
}

double SupportPrior::log_constant(const Emphasis& emphasis, Index size) const {
  const double log_share = log_shares_[emphasis.profile] + log_size_prior_[size];
  if (!emphasis.anchor) return log_share - log_normalisers_(size, emphasis.profile);

  // The normaliser sums over how many of the other members are strangers.
  const Index columns = profiles_.cols(), neighbours = emphasis.anchor->neighbours;
  const double log_weight = std::log(stranger_weight(*emphasis.anchor));
  const Vector terms = Vector::NullaryExpr(size, [&](Index strangers) {
    return log_choose(neighbours, size - 1 - strangers) +
           log_choose(columns - 1 - neighbours, strangers) + strangers * log_weight;
  });
  return log_share - std::log(columns) - log_sum_exp(terms);
}

void SupportPrior::write_weights(const Emphasis& emphasis, PerColumn& weights) const {
  auto used = weights.head(profiles_.cols());
  if (!emphasis.anchor) {
    used = profiles_.row(emphasis.profile);
    return;
  }
  const Column& anchor = *emphasis.anchor;
  const float level = anchor.neighbour_level, weight = stranger_weight(anchor);
  used = anchor.correlations.head(used.size()).unaryExpr([=](float correlation) {
    return std::abs(correlation) < level ? weight : 1;
  });
}

// A neighbour's weight is 1.
double SupportPrior::stranger_weight(const Column& anchor) const {
  const Index strangers = profiles_.cols() - 1 - anchor.neighbours;
  if (anchor.neighbours == 0 || strangers == 0) return 1;
  return std::min(anchor.neighbours / (kNeighbourOdds * strangers), 1.0);
}

double SupportPrior::log_choose(Index total, Index count) const {
  if (count > total) return -kInfinity;
  return log_factorials_[total] - log_factorials_[count] - log_factorials_[total - count];
}

}  // namespace corrsel
