#include "solver/working_set.hpp"

#include <utility>

namespace corrsel {
namespace {

// A round ends at the exact minimum for its signs, so a handful is usual.
constexpr int kMaxRounds = 1000;
constexpr int kRoundsPerRefactor = 16;
constexpr Index kUsualSize = 120;
// The rounding error of a sum, relative to its terms.
constexpr double kSumRounding = 4 * kEpsilon;
// That of a family's residual, whose terms are about 1 and come of exponentials and running totals.
constexpr double kFamilyRounding = 64 * kEpsilon;
// A Newton step leaves about this part of the mismatch if the curvature is new,
constexpr double kFreshContraction = 0.02;
// and more than this only if it is of no more use. Under separation a new one leaves 1/e.
constexpr double kStalledContraction = 0.6;
// Factoring again costs about one round for this many active variables.
constexpr double kVariablesPerRound = 10;

}  // namespace

WorkingSet::WorkingSet(const Problem& problem, const Family& family, Monitor& monitor)
    : problem_(problem),
      monitor_(monitor),
      loss_(family),
      cache_(problem.design),
      active_(problem.penalty, loss_, monitor),
      null_norm_(residual().norm()) {
  for (Variables* list : {&members_, &inactive_, &merged_}) list->reserve(kUsualSize);
  add(problem.unpenalised);
}

Variable& WorkingSet::load(Index column) {
  if (cache_.slot(column) >= 0) return loaded_[cache_.slot(column)];
  const auto values = cache_.load(column);
  const double curvature = values.squaredNorm(), factor = problem_.factors[column];
  const double threshold = factor * problem_.penalty.entry_threshold(curvature);
  loaded_.push_back({column, values, curvature, std::sqrt(curvature), factor, threshold});
  return loaded_.back();
}

void WorkingSet::add(const Indices& columns) {
  inactive_.clear();
  for (const Index column : columns) {
    Variable& variable = load(column);
    if (!std::exchange(variable.in_working_set, true)) inactive_.push_back(&variable);
  }
  merged_.resize(members_.size() + inactive_.size());
  std::ranges::merge(members_, inactive_, merged_.begin(), {}, &Variable::index, &Variable::index);
  members_.swap(merged_);
}

void WorkingSet::drop_inactive() {
  for (Variable* member : members_) member->in_working_set = member->coef != 0 || !member->factor;
  std::erase_if(members_, [](const Variable* member) { return !member->in_working_set; });
}

bool WorkingSet::solve(double alpha) {
  return loss_.is_exact() ? solve_quadratic(alpha) : solve_by_newton(alpha);
}

bool WorkingSet::solve_quadratic(double alpha) {
  for (int round = 1; round <= kMaxRounds; ++round) {
    finish(alpha);
    active_.update_residual();
    const bool entered = admit_inactive(alpha, round == 1);
    active_.update_gradients();
    if (!entered && !correct_active(alpha)) return true;
    if (round % kRoundsPerRefactor == 0) active_.refactor();
  }
  return false;
}

// The curvature is kept, from one alpha to the next too, for as long as it serves.
bool WorkingSet::solve_by_newton(double alpha) {
  double last_mismatch = kInfinity;
  for (int round = 1; round <= kMaxRounds; ++round) {
    finish(alpha);
    const bool fell = active_.recentre_if_lower(alpha);
    active_.update_gradients();
    const Mismatch mismatch = fell ? worst_mismatch(alpha) : Mismatch();
    const bool settled = mismatch.in_tolerances <= 1;
    // A copy of an active column shares its mismatch, which is no reason to enter.
    const bool entered = admit_inactive(alpha, round == 1, settled ? 0 : mismatch.per_norm);
    if (fell && settled && !entered) return true;
    if (entered) active_.update_gradients();
    if (!settled && last_mismatch < kInfinity) count_waste(mismatch.in_tolerances / last_mismatch);
    if (fell && round % kRoundsPerRefactor == 0) renew_curvature();
    last_mismatch = entered || !fell ? kInfinity : mismatch.in_tolerances;
  }
  return false;
}

// Renews the curvature once the rounds lost to its age have cost as much as renewing it does.
void WorkingSet::count_waste(double contraction) {
  wasted_rounds_ += std::max(1 - std::log(contraction) / std::log(kFreshContraction), 0.0);
  const double cost = active_count() / kVariablesPerRound;
  if (contraction >= kStalledContraction || wasted_rounds_ >= cost) renew_curvature();
}

void WorkingSet::renew_curvature() {
  loss_.renew_curvature();
  active_.refactor();
  wasted_rounds_ = 0;
}

void WorkingSet::finish(double alpha) {
  monitor_.check();
  active_.finish(alpha, [&](const Variable& v) { return tolerance(v, alpha) / 16; });
  double magnitude = 0;
  for (const Variable* v : active_.variables()) magnitude += std::abs(v->coef) * v->norm;
  // An error in a family's predictor is passed on by its curvature, which falls with the residual.
  rounding_ = loss_.is_exact() ? kSumRounding * (null_norm_ + magnitude)
                               : kFamilyRounding + kSumRounding * magnitude * residual().norm();
}

WorkingSet::Mismatch WorkingSet::worst_mismatch(double alpha) const {
  Mismatch worst;
  for (const Variable* v : active_.variables()) {
    const double size = std::abs(v->mismatch());
    worst = {std::max(worst.in_tolerances, size / tolerance(*v, alpha)),
             std::max(worst.per_norm, size / v->norm)};
  }
  return worst;
}

// A fraction of alpha, or of the variable's own scale where that is smaller, but never less than
// rounding allows.
inline double WorkingSet::tolerance(const Variable& variable, double alpha) const {
  const double level = variable.factor > 0 ? alpha * std::min(variable.factor, 1.0) : alpha;
  return problem_.tolerance * std::min(level, variable.norm * null_norm_) +
         rounding_ * variable.norm;
}

// Positive if a variable at zero should leave it.
inline double WorkingSet::excess(const Variable& variable, double gradient, double alpha) const {
  const double over = std::abs(gradient) - alpha * variable.threshold;
  return over > 0 ? over - tolerance(variable, alpha) : over;
}

// One step of coordinate descent.
void WorkingSet::descend(Variable& variable, double alpha) {
  const double curvature = loss_.is_exact()
                               ? variable.curvature
                               : variable.column.dot(loss_.curve(variable.column.data()));
  const double pull = variable.column.dot(residual()) + curvature * variable.coef;
  active_.move(variable, problem_.penalty.minimise(pull, curvature, alpha * variable.factor));
}

// Leaves the gradients out of date. `least_excess` is for a column of norm 1.
// The strongest enters first, so that columns which only echo it never enter at all.
// Later rounds move the residual little, and pass over the columns that it cannot have brought in.
bool WorkingSet::admit_inactive(double alpha, bool is_first_round, double least_excess) {
  if (is_first_round) {
    anchor_ = residual();
    for (Variable* member : members_) member->anchored_pull = kInfinity;
  }
  const double drift = (residual() - anchor_).norm();
  inactive_.resize(members_.size());
  Index count = 0;
  for (Variable* member : members_) {
    inactive_[count] = member;
    const double bound = member->anchored_pull + member->norm * drift;
    count += (member->coef == 0) & (bound > alpha * member->threshold);
  }
  inactive_.resize(count);
  gradients_.resize(inactive_.size());
  dot_columns(columns_of(inactive_), std::ssize(inactive_), residual().size(), residual().data(),
              gradients_.data());
  entering_.clear();
  for (Index i = 0; i < std::ssize(inactive_); ++i) {
    if (is_first_round) inactive_[i]->anchored_pull = std::abs(gradients_[i]);
    const double over = excess(*inactive_[i], gradients_[i], alpha);
    const double norm = inactive_[i]->norm;
    if (over > least_excess * norm) entering_.emplace_back(over / norm, inactive_[i]);
  }
  std::ranges::sort(entering_, {},
                    [](const auto& e) { return std::pair(-e.first, e.second->index); });
  for (const auto& [_, variable] : entering_) {
    if (excess(*variable, variable->column.dot(residual()), alpha) > 0) descend(*variable, alpha);
  }
  return !entering_.empty();
}

// Holds the finish to gradients taken from the residual. Under a concave penalty a stationary
// coefficient may also have a better minimum elsewhere. Coordinate descent always lowers the
// objective, so it also frees a finish that has stalled with several coefficients on knots.
bool WorkingSet::correct_active(double alpha) {
  const auto is_settled = [&](const Variable* variable) {
    const double allowed = tolerance(*variable, alpha);
    if (!(std::abs(variable->mismatch()) <= allowed)) return false;
    if (problem_.penalty.is_convex(variable->curvature)) return true;
    const double pull = variable->gradient + variable->curvature * variable->coef;
    const double best =
        problem_.penalty.minimise(pull, variable->curvature, alpha * variable->factor);
    return std::abs(best - variable->coef) * variable->curvature <= allowed;
  };
  if (std::ranges::all_of(active_.variables(), is_settled)) return false;
  for (Variable* member : members_) {
    if (member->coef != 0) descend(*member, alpha);
  }
  active_.update_gradients();
  return true;
}

void WorkingSet::write_solution(Solution& terms) const {
  terms.resize(active_count() + 1);
  Index count = 0;
  for (const Variable* member : members_) {
    terms[count] = {member->index, member->coef};
    count += member->coef != 0;  // no branch predictor could follow this
  }
  terms.pop_back();
}

void WorkingSet::restore(const Solution& solution) {
  auto term = solution.begin();
  for (Variable* member : members_) {
    const bool kept = term != solution.end() && term->index == member->index;
    active_.move(*member, kept ? (term++)->coef : 0);
  }
  active_.recentre();
  active_.update_gradients();
}

double WorkingSet::entry_alpha(Index column) {
  const Variable& variable = load(column);
  const double gradient = std::abs(variable.column.dot(residual()));
  return gradient > 16 * rounding_ * variable.norm ? gradient / variable.threshold : 0;
}

bool WorkingSet::would_enter(Index column, const VectorView& residual, double alpha) {
  const Variable& variable = load(column);
  return excess(variable, variable.column.dot(residual), alpha) > 0;
}

}  // namespace corrsel
