#include "sampler/support.hpp"

#include <cmath>
#include <utility>

namespace corrsel {

void Support::assign(const Members& members, const Vector& signs, const Slab& slab) {
  slab_ = slab;
  members_.clear();
  signs_.clear();
  factor_.clear();
  unexplained_.setOnes();
  just_removed_ = -1;
  for (Index i = 0; i < std::ssize(members); ++i) add(members[i], signs[i]);
}

void Support::add(const Member& member, double sign) {
  Vector cross(size());
  for (Index i = 0; i < size(); ++i) cross[i] = members_[i]->values.dot(member->values);
  if (!factor_.append(cross, 1 + slab_.ridge)) return;  // a combination of the members
  members_.push_back(member);
  signs_.push_back(sign);
  if (std::exchange(just_removed_, -1) == member->index) {
    unexplained_.swap(before_update_);
  } else {
    update_unexplained(size() - 1, -1);
  }
}

void Support::remove(Index position) {
  update_unexplained(position, 1);
  just_removed_ = members_[position]->index;
  factor_.remove(position);
  members_.erase(members_.begin() + position);
  signs_.erase(signs_.begin() + position);
}

Support::Fit Support::fit() {
  Fit fit;
  fit.coefficients.resize(size());
  for (Index i = 0; i < size(); ++i) fit.coefficients[i] = members_[i]->response_correlation;
  fit.rss = std::max(1 - factor_.solve(fit.coefficients), kEpsilon);
  fit.solved_signs = signs();
  if (slab_.signs != Slab::Signs::kNone) {
    // As in Evidence::log_joint, with the product divided by the ridge and the pivot by its square.
    fit.magnitude_product = signs().dot(fit.coefficients);
    fit.magnitude_pivot = (slab_.magnitude_ridge / slab_.ridge + size()) / slab_.ridge -
                          factor_.solve(fit.solved_signs);
  }
  return fit;
}

// H⁻¹ with and without a member differ by hh'/h[position], where h is that member's column of H⁻¹.
void Support::update_unexplained(Index position, float direction) {
  Vector column = Vector::Unit(size(), position);
  const double diagonal = factor_.solve(column);
  const Eigen::VectorXf weights = (column / std::sqrt(diagonal)).cast<float>();
  unexplained_.swap(before_update_);
  for (Index first = 0; first < unexplained_.size(); first += kBlockSize) {
    Block projection = Block::Zero();
    for (Index i = 0; i < weights.size(); ++i) {
      projection += weights[i] * block_at(members_[i]->correlations, first);
    }
    block_at(unexplained_, first) =
        block_at(before_update_, first) + direction * projection.square();
  }
}

}  // namespace corrsel
