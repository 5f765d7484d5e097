#include "family/risk_sets.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace corrsel {

RiskSets::RiskSets(const Vector& times, const Vector& events, const Indices& strata)
    : carries_(times.size()) {
  const Index n = times.size();
  Indices order(n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](Index i) { return std::tuple(strata[i], -times[i], events[i], i); });
  std::vector<Place> places;
  for (Index start = 0, end = 0; start < n; start = end) {
    const auto in_stratum = [&](Index t) {
      return t >= 0 && t < n && strata[order[t]] == strata[order[start]];
    };
    while (in_stratum(end) && events[order[end]] == 0) ++end;
    const Index first_event = end;
    while (in_stratum(end) && times[order[end]] == times[order[first_event]]) ++end;
    for (Index t = start; t < end; ++t) {
      const double fraction = t <= first_event ? 1 : double(end - t) / (end - first_event);
      places.push_back({order[t], first_event, end, fraction, t == start && !in_stratum(t - 1),
                        t >= first_event});
    }
  }
  places_ = std::make_shared<const std::vector<Place>>(std::move(places));
}

void RiskSets::rescale(Values& log_risks) {
  const std::vector<Place>& places = *places_;
  carries_.setOnes();
  double unit = -kInfinity;
  for (Index start = 0; start < carries_.size(); start = places[start].end) {
    const Index end = places[start].end;
    const double before = unit = places[start].opens_stratum ? -kInfinity : unit;
    for (Index t = start; t < end; ++t) unit = std::max(unit, log_risks[places[t].row]);
    for (Index t = start; t < end; ++t) log_risks[places[t].row] -= unit;
    // Most blocks keep the unit, and need no exponential.
    if (unit > before)
      carries_[start] = before - unit < kNegligibleRisk ? 0 : std::exp(before - unit);
  }
}

// A tied event's sum lies between the running totals before and after its block's events.
template <class Value, class Read, class Write>
void RiskSets::sum(const Value& zero, const Read& read, const Write& write) const {
  const std::vector<Place>& places = *places_;
  std::vector<Value> totals(places.size() + 1, zero);
  Value running = zero;
  for (Index t = 0; t < carries_.size(); ++t) {
    totals[t + 1] = running = carries_[t] * running + read(places[t].row);
  }
  for (const Place& place : places) {
    if (place.fraction == 1) {
      write(place.row, totals[place.end]);
    } else {
      const double earlier = (1 - place.fraction) * carries_[place.first_event];
      write(place.row, place.fraction * totals[place.end] + earlier * totals[place.first_event]);
    }
  }
}

void RiskSets::sum(Values& values) const {
  sum(0.0, [&](Index i) { return values[i]; }, [&](Index i, double total) { values[i] = total; });
}

// Four columns at once, as each addition must wait for the one before.
Matrix RiskSets::sums(const Matrix& columns, const Values& weights) const {
  using Four = Eigen::Array4d;
  Matrix result = Matrix::Zero(columns.rows(), columns.cols());
  for (Index first = 0; first < columns.cols(); first += 4) {
    const auto at = [&](Index j) { return std::min(first + j, columns.cols() - 1); };
    const Index a = at(0), b = at(1), c = at(2), d = at(3);
    sum(
        Four::Zero().eval(),
        [&](Index i) -> Four {
          return weights[i] * Four(columns(i, a), columns(i, b), columns(i, c), columns(i, d));
        },
        [&](Index i, const Four& total) {
          result(i, a) = total[0], result(i, b) = total[1];
          result(i, c) = total[2], result(i, d) = total[3];
        });
  }
  return result;
}

void RiskSets::spread(Values& values) const {
  const std::vector<Place>& places = *places_;
  Values totals = Values::Zero(places.size() + 1);
  for (const Place& place : places) {
    const double value = values[place.row];
    totals[place.end] += place.fraction * value;
    if (place.fraction < 1) {
      totals[place.first_event] += (1 - place.fraction) * carries_[place.first_event] * value;
    }
  }
  double running = 0;
  for (Index t = carries_.size() - 1; t >= 0; --t) {
    values[places[t].row] = running + totals[t + 1];
    running = carries_[t] * running + carries_[t] * totals[t + 1];
  }
}

RiskSets::Values RiskSets::mean_of_ties(const Values& values) const {
  Values totals = Values::Zero(values.size() + 1), means = Values::Zero(values.size());
  for (const Place& place : *places_) totals[place.end] += place.is_event * values[place.row];
  for (const Place& place : *places_) {
    if (place.is_event) means[place.row] = totals[place.end] / (place.end - place.first_event);
  }
  return means;
}

RiskSets::Values RiskSets::ties_at_risk() const {
  Values counts(carries_.size());
  for (const Place& place : *places_) {
    counts[place.row] = place.fraction * (place.end - place.first_event);
  }
  return counts;
}

}  // namespace corrsel
