#include "solver/working_set.hpp"

#include <utility>

namespace corrsel {
namespace {

// A round ends at the exact minimum for its signs, so a handful is usual.
constexpr int kMaxRounds = 1000;
constexpr int kRoundsPerRefactor = 16;
constexpr Index kUsualSize = 120;

}  // namespace

WorkingSet::WorkingSet(const Problem& problem, Vector y, Monitor& monitor)
    : problem_(problem),
      monitor_(monitor),
      y_(std::move(y)),
      y_norm_(y_.norm()),
      cache_(problem.design),
      active_(problem.penalty, y_, monitor) {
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
  for (int round = 1; round <= kMaxRounds; ++round) {
    monitor_.check();
    active_.finish(alpha, [&](const Variable& v) { return tolerance(v, alpha) / 16; });
    double magnitude = y_norm_;
    for (const Variable* v : active_.variables()) magnitude += std::abs(v->coef) * v->norm;
    rounding_ = 4 * kEpsilon * magnitude;
    if (!admit_inactive(alpha, round == 1) && !correct_active(alpha)) return true;
    if (round % kRoundsPerRefactor == 0) active_.refactor();
  }
  return false;
}

// A fraction of alpha, or of the variable's own scale where that is smaller, but never less than
// rounding allows.
inline double WorkingSet::tolerance(const Variable& variable, double alpha) const {
  const double level = variable.factor > 0 ? alpha * std::min(variable.factor, 1.0) : alpha;
  return problem_.tolerance * std::min(level, variable.norm * y_norm_) + rounding_ * variable.norm;
}

// Positive if a variable at zero should leave it.
inline double WorkingSet::excess(const Variable& variable, double gradient, double alpha) const {
  const double over = std::abs(gradient) - alpha * variable.threshold;
  return over > 0 ? over - tolerance(variable, alpha) : over;
}

// One step of coordinate descent.
void WorkingSet::descend(Variable& variable, double alpha) {
  const double pull = variable.column.dot(residual()) + variable.curvature * variable.coef;
  active_.move(variable,
               problem_.penalty.minimise(pull, variable.curvature, alpha * variable.factor));
}

// The strongest enters first, so that columns which only echo it never enter at all.
// Later rounds move the residual little, and pass over the columns that it cannot have brought in.
bool WorkingSet::admit_inactive(double alpha, bool is_first_round) {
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
  dot_columns(columns_of(inactive_), std::ssize(inactive_), y_.size(), residual().data(),
              gradients_.data());
  entering_.clear();
  for (Index i = 0; i < std::ssize(inactive_); ++i) {
    if (is_first_round) inactive_[i]->anchored_pull = std::abs(gradients_[i]);
    const double over = excess(*inactive_[i], gradients_[i], alpha);
    if (over > 0) entering_.emplace_back(over / inactive_[i]->norm, inactive_[i]);
  }
  std::ranges::sort(entering_, {},
                    [](const auto& e) { return std::pair(-e.first, e.second->index); });
  for (const auto& [_, variable] : entering_) {
    if (excess(*variable, variable->column.dot(residual()), alpha) > 0) descend(*variable, alpha);
  }
  active_.update_gradients();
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
