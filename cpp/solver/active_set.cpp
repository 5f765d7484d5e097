#include "solver/active_set.hpp"

namespace corrsel {

ActiveSet::ActiveSet(const Penalty& penalty, Expansion& loss, Monitor& monitor)
    : penalty_(penalty),
      loss_(loss),
      monitor_(monitor),
      system_(std::make_unique<PrimalSystem>(loss)) {
  update_residual();
}

void ActiveSet::move(Variable& variable, double coef) {
  if (coef == variable.coef) return;
  if (variable.coef == 0) {
    variables_.push_back(&variable);
    if (direction_.size() < std::ssize(variables_)) direction_.resize(2 * variables_.size() + 32);
  } else if (coef == 0) {
    release(std::ranges::find(variables_, &variable) - variables_.begin());
    variables_.pop_back();
  }
  residual_ -= (coef - variable.coef) * loss_.curve(variable.column.data());
  variable.coef = coef;
}

void ActiveSet::update_gradients() {
  const Index k = std::ssize(variables_);
  dot_columns(columns_of(variables_), k, residual_.size(), residual_.data(), direction_.data());
  for (Index i = 0; i < k; ++i) variables_[i]->gradient = direction_[i];
}

// Leaves centre - fitted in the residual's place.
void ActiveSet::write_gap() {
  residual_ = loss_.centre();
  const auto weight = [&](Index i) { return -variables_[i]->coef; };
  add_columns(columns_of(variables_), weight, std::ssize(variables_), residual_.size(),
              residual_.data());
}

void ActiveSet::update_residual() {
  write_gap();
  loss_.to_residual(residual_);
}

bool ActiveSet::try_move(double bound) {
  write_gap();
  if (!loss_.try_move(residual_, bound)) return false;
  residual_ = loss_.residual();
  centre_.resize(variables_.size());
  std::ranges::transform(variables_, centre_.begin(),
                         [](Variable* v) { return std::pair(v, v->coef); });
  return true;
}

void ActiveSet::recentre() {
  if (!loss_.is_exact()) try_move(kInfinity);
}

bool ActiveSet::recentre_if_lower(double alpha) {
  const auto penalty = [&](const Variable* v, double coef) {
    return penalty_.value(std::abs(coef), alpha * v->factor);
  };
  double saved = 0;
  for (const auto& [v, coef] : centre_) saved += penalty(v, coef);
  for (const Variable* v : variables_) saved -= penalty(v, v->coef);
  if (try_move(loss_.deviance() + 2 * saved)) return true;

  refactor();
  for (Variable* v : variables_) v->coef = 0;
  variables_.clear();
  for (const auto& [v, coef] : centre_) variables_.push_back(v), v->coef = coef;
  residual_ = loss_.residual();
  return false;
}

void ActiveSet::assign_pieces(double alpha) {
  if (!dual_ && loss_.is_exact() && penalty_.has_ridge() &&
      std::ssize(variables_) > 2 * residual_.size()) {
    system_ = std::make_unique<DualSystem>(residual_.size());
    dual_ = true;
  }
  // Backwards, because a stale variable moves to the end.
  for (Index i = std::ssize(variables_) - 1; i >= 0; --i) {
    Variable& variable = *variables_[i];
    variable.sign = std::copysign(1.0, variable.coef);
    assign_piece(i, penalty_.locate(std::abs(variable.coef), alpha * variable.factor), alpha);
  }
}

inline void ActiveSet::assign_piece(Index position, int index, double alpha) {
  Variable& variable = *variables_[position];
  variable.piece_index = index;
  variable.piece = penalty_.piece(index, alpha * variable.factor);
  if (system_->is_stale(variable)) release(position);
}

// Takes a variable out of the Newton system and puts it last, where it waits to be factored again.
void ActiveSet::release(Index position) {
  monitor_.check();
  if (position < system_->size()) system_->remove(variables_, position);
  std::rotate(variables_.begin() + position, variables_.begin() + position + 1, variables_.end());
}

// Returns whether the step is known to have reached the minimum.
bool ActiveSet::step(double alpha) {
  while (system_->size() < std::ssize(variables_)) {
    monitor_.check();
    if (!system_->append(variables_, direction_)) {
      follow_ray(alpha);
      return false;
    }
  }
  return newton_step(alpha);
}

bool ActiveSet::newton_step(double alpha) {
  const Index k = std::ssize(variables_);
  for (Index i = 0; i < k; ++i) direction_[i] = variables_[i]->mismatch();
  system_->solve(variables_, direction_.head(k));
  const Boundary boundary = nearest_boundary(k);
  const double length = std::min(1.0, boundary.distance);
  for (Index i = 0; i < k; ++i) {
    Variable& variable = *variables_[i];
    // The system that was just solved gives X'HX times the direction at no cost.
    const double change = variable.mismatch() - variable.factored_curvature * direction_[i];
    variable.gradient -= length * change;
    variable.coef += length * direction_[i];
  }
  // An out-of-date ridge needs more steps. A family takes them in later rounds, as it must anyway.
  if (boundary.distance > 1) return !(penalty_.has_ridge() && loss_.is_exact());
  cross(boundary, alpha);
  return false;
}

// A saturated model, copies of a column or a concave penalty leave a direction with no upward
// curvature. Downhill along it the objective falls all the way to the next boundary.
void ActiveSet::follow_ray(double alpha) {
  const Index count = system_->size() + 1;
  double descent = 0;
  for (Index i = 0; i < count; ++i) descent += variables_[i]->mismatch() * direction_[i];
  if (descent < 0) direction_.head(count) *= -1;
  Boundary boundary = nearest_boundary(count);
  // The objective is bounded below, so an endless ray is level up to rounding: either way will do.
  if (boundary.position < 0) {
    direction_.head(count) *= -1;
    boundary = nearest_boundary(count);
  }
  if (boundary.position < 0) return;  // the direction has overflowed
  for (Index i = 0; i < count; ++i) variables_[i]->coef += boundary.distance * direction_[i];
  cross(boundary, alpha);
  update_residual();
  update_gradients();
}

// The first point along the direction where a coefficient reaches zero or a knot of the penalty.
ActiveSet::Boundary ActiveSet::nearest_boundary(Index count) const {
  Boundary nearest;
  for (Index i = 0; i < count; ++i) {
    const Variable& variable = *variables_[i];
    const double size = variable.sign * variable.coef, rate = variable.sign * direction_[i];
    const double gaps[] = {size - variable.piece.start, variable.piece.end - size};
    const double gap = std::max(0.0, gaps[rate > 0]);
    if (gap < nearest.distance * std::abs(rate)) nearest = {gap / std::abs(rate), i, rate > 0};
  }
  return nearest;
}

void ActiveSet::cross(const Boundary& boundary, double alpha) {
  Variable& variable = *variables_[boundary.position];
  if (boundary.outward || variable.piece.start > 0) {
    assign_piece(boundary.position, variable.piece_index + (boundary.outward ? 1 : -1), alpha);
  } else {
    variable.coef = 0;
  }
  // Others may have reached zero at the same point, or passed it by rounding.
  for (Index i = std::ssize(variables_) - 1; i >= 0; --i) {
    if (variables_[i]->sign * variables_[i]->coef > 0) continue;
    variables_[i]->coef = 0;
    release(i);
    variables_.pop_back();
  }
}

}  // namespace corrsel
