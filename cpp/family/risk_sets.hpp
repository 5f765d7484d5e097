#pragma once

#include <memory>

#include "common/types.hpp"

namespace corrsel {

// A log ratio of risks below this is nothing. The bound keeps products of ratios normal numbers.
inline constexpr double kNegligibleRisk = -200;

// Sums over the risk set of every event, with Efron's (1977) rule for ties, in O(rows).
//
// Within a stratum, from the last time to the first, rows fall into blocks: some that are censored,
// and then the events of one time. A block's risk set is itself and those before it. The l-th of d
// tied events (from 0) counts the tied rows at a fraction 1 - l/d.
//
// Each block has its own unit, the largest risk in its set, so no spread of risks can empty a set.
class RiskSets {
 public:
  using Values = Eigen::ArrayXd;  // one for each row

  RiskSets(const Vector& times, const Vector& events, const Indices& strata);

  // Chooses the units for these log risks, and rewrites each in the unit of its block.
  void rescale(Values& log_risks);

  // Replaces each row's value by the sum over its risk set. A censored row gets that of its block.
  void sum(Values& values) const;
  // The same for padded columns, each times the weights.
  Matrix sums(const Matrix& columns, const Values& weights) const;
  // The transpose: each row gets the total over the sets that it is in.
  void spread(Values& values) const;

  // For each event, the mean value of the events tied with it; 0 for a censored row.
  Values mean_of_ties(const Values& values) const;
  // For each event, how many rows its ties count for in its risk set: d - l.
  Values ties_at_risk() const;

 private:
  // One for each row, from the last time to the first.
  struct Place {
    Index row;
    Index first_event, end;  // the places of its block's events
    double fraction;         // 1 for a censored row
    bool opens_stratum, is_event;
  };

  template <class Value, class Read, class Write>
  void sum(const Value& zero, const Read& read, const Write& write) const;

  std::shared_ptr<const std::vector<Place>> places_;
  Values carries_;  // the unit of the place before over this one's; 0 at a new stratum
};

}  // namespace corrsel
