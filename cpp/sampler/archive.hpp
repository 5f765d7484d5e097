#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/types.hpp"
#include "sampler/random.hpp"

namespace corrsel {

// Supports, as ascending indices, with their log posterior up to one constant.
using Visits = std::map<Indices, double>;

// The supports that any chain has visited. Redrawing a support that is in the archive from the
// posterior restricted to the archive is a Gibbs step, so it leaves the posterior as it is, and it
// carries a chain between modes in the right proportions however far apart they lie.
class Archive {
 public:
  bool contains(const Indices& support) const { return supports_.contains(support); }

  void add(const Visits& visits) {
    for (const auto& [support, log_mass] : visits) {
      const auto [place, is_new] = supports_.insert(support);
      if (!is_new) continue;
      const double before = log_totals_.empty() ? -kInfinity : log_totals_.back();
      log_totals_.push_back(log_sum_exp(Eigen::Vector2d(before, log_mass)));
      arrivals_.push_back(&*place);
    }
  }

  const Indices& draw(Random& random) const {
    const double position = log_totals_.back() + std::log1p(-random.uniform());
    return *arrivals_[std::ranges::lower_bound(log_totals_, position) - log_totals_.begin()];
  }

 private:
  std::set<Indices> supports_;
  std::vector<const Indices*> arrivals_;
  std::vector<double> log_totals_;  // of the mass of the arrivals up to each
};

}  // namespace corrsel
