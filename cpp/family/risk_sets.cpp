#include "family/risk_sets.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace corrsel {

RiskSets::RiskSets(const Vector& times, const Vector& events, const Indices& strata)
    : block_(times.size()), events_(events), fractions_(Values::Zero(times.size())) {
  Indices order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](Index i) { return std::tuple(strata[i], -times[i], events[i], i); });
  Index last = -1;
  for (const Index i : order) {
    const bool opens = last < 0 || strata[i] != strata[last];
    if (opens || (events[last] == 1 && times[i] != times[last])) {
      opens_stratum_.push_back(opens);
      ties_.push_back(0);
    }
    block_[i] = blocks() - 1;
    if (events[i] == 1) fractions_[i] = ties_.back()++;
    last = i;
  }
  for (const Index i : order) {
    fractions_[i] = 1 - fractions_[i] / std::max<Index>(ties_[block_[i]], 1);
  }
  log_units_.resize(blocks());
  carries_.resize(blocks());
  totals_.resize(2, blocks());
}

void RiskSets::rescale(Values& log_risks) {
  log_units_.setConstant(-kInfinity);
  for (Index i = 0; i < log_risks.size(); ++i) {
    log_units_[block_[i]] = std::max(log_units_[block_[i]], log_risks[i]);
  }
  for (Index b = 0; b < blocks(); ++b) {
    const double before = opens_stratum_[b] ? -kInfinity : log_units_[b - 1];
    log_units_[b] = std::max(log_units_[b], before);
    const double log_carry = before - log_units_[b];
    // Most blocks keep the unit, and need no exponential.
    carries_[b] = log_carry == 0 ? 1 : log_carry < kNegligibleRisk ? 0 : std::exp(log_carry);
  }
  for (Index i = 0; i < log_risks.size(); ++i) log_risks[i] -= log_units_[block_[i]];
}

void RiskSets::sum(Values& values) {
  totals_.setZero();
  for (Index i = 0; i < values.size(); ++i) totals_(Index(events_[i]), block_[i]) += values[i];
  double running = 0;
  for (Index b = 0; b < blocks(); ++b) {
    const double censored = totals_(0, b);
    totals_(0, b) = carries_[b] * running + censored;
    running = carries_[b] * running + (censored + totals_(1, b));
  }
  for (Index i = 0; i < values.size(); ++i) {
    values[i] = totals_(0, block_[i]) + fractions_[i] * totals_(1, block_[i]);
  }
}

void RiskSets::spread(Values& values) {
  totals_.setZero();
  for (Index i = 0; i < values.size(); ++i) {
    totals_.col(block_[i]) += Eigen::Array2d(values[i], fractions_[i] * values[i]);
  }
  double running = 0;
  for (Index b = blocks() - 1; b >= 0; --b) {
    const double own = totals_(0, b);
    totals_.col(b) += running;
    running = carries_[b] * running + carries_[b] * own;
  }
  for (Index i = 0; i < values.size(); ++i) values[i] = totals_(Index(events_[i]), block_[i]);
}

RiskSets::Values RiskSets::mean_of_ties(const Values& values) const {
  Values totals = Values::Zero(blocks()), means = Values::Zero(values.size());
  for (Index i = 0; i < values.size(); ++i) totals[block_[i]] += events_[i] * values[i];
  for (Index i = 0; i < values.size(); ++i) {
    if (events_[i] == 1) means[i] = totals[block_[i]] / ties_[block_[i]];
  }
  return means;
}

RiskSets::Values RiskSets::ties_at_risk() const {
  Values counts = fractions_;
  for (Index i = 0; i < counts.size(); ++i) counts[i] *= ties_[block_[i]];
  return counts;
}

}  // namespace corrsel
