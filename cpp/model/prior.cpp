#include "model/prior.hpp"

#include <cmath>

namespace corrsel {

Indices State::indices() const {
  Indices indices;
  for (const Term& term : terms) indices.push_back(term.index);
  return indices;
}

std::array<Index, kKinds> Prior::sizes(const State& state) const {
  std::array<Index, kKinds> sizes{};
  for (const Term& term : state.terms) ++sizes[kind(term.index)];
  return sizes;
}

double Prior::log_set(Kind kind, Index size, Index profile) const {
  if (kind == kRow) return size < log_row_sets.size() ? log_row_sets[size] : -kInfinity;
  return size < log_column_sets.cols() ? log_column_sets(profile, size) : -kInfinity;
}

Vector Prior::log_support(const State& state) const {
  const auto [columns, rows] = sizes(state);
  return Vector::NullaryExpr(profiles.rows(), [&, columns = columns, rows = rows](Index profile) {
    double total = log_set(kColumn, columns, profile) + log_set(kRow, rows, profile);
    for (const Term& term : state.terms) {
      if (kind(term.index) == kColumn) total += std::log(profiles(profile, term.index));
    }
    return total;
  });
}

Index Prior::draw_width(Index shared, Random& random) const {
  return random.uniform() < own_width ? random.below(widths.size()) : shared;
}

void Prior::set_widths(State& state, const Vector& squares, Random* random) const {
  const auto choose = [&](const Vector& logs) {
    Index best = 0;
    logs.maxCoeff(&best);
    return random ? random->choose(logs) : best;
  };
  const Eigen::ArrayXd log_roots = widths.array().log() / 2;
  const double any = own_width / widths.size();
  Eigen::ArrayXXd densities(widths.size(), squares.size());
  std::array<Vector, kKinds> logs = log_shared_widths;
  for (Index i = 0; i < squares.size(); ++i) {
    auto density = densities.col(i);
    density = -squares[i] / 2 / widths.array() - log_roots;
    density = (density - density.maxCoeff()).max(-600.0).exp();
    logs[kind(state.terms[i].index)].array() +=
        ((1 - own_width) * density + any * density.sum()).log();
  }
  for (const Kind each : {kColumn, kRow}) state.shared_widths[each] = choose(logs[each]);
  for (Index i = 0; i < squares.size(); ++i) {
    densities(state.shared_widths[kind(state.terms[i].index)], i) *= 1 + (1 - own_width) / any;
    state.terms[i].width = choose(densities.col(i).log());
  }
}

double Prior::log_widths(const State& state) const {
  const double any = own_width / widths.size(), log_odds = std::log1p((1 - own_width) / any);
  std::array<Vector, kKinds> logs = log_shared_widths;
  for (const Term& term : state.terms) logs[kind(term.index)][term.width] += log_odds;
  return state.terms.size() * std::log(any) + log_sum_exp(logs[kColumn]) + log_sum_exp(logs[kRow]);
}

// The recurrence runs on the ratios e_k / e_(k-1), which cannot overflow.
Vector log_symmetric_polynomials(const VectorView& weights, Index degree) {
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

}  // namespace corrsel
