#include "sampler/span.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace corrsel {

void Span::clear() {
  members_.clear();
  ridges_.clear();
  factor_.clear();
  unexplained_.setOnes();
  just_removed_ = {-1, 0};
}

bool Span::add(const Member& member, double ridge) {
  Vector cross(size());
  for (Index i = 0; i < size(); ++i) cross[i] = members_[i]->values.dot(member->values);
  if (!factor_.append(cross, 1 + ridge)) return false;
  members_.push_back(member);
  ridges_.push_back(ridge);
  if (std::exchange(just_removed_, {-1, 0}) == std::pair(member->index, ridge)) {
    unexplained_.swap(before_update_);
  } else {
    update_unexplained(size() - 1, -1);
  }
  return true;
}

void Span::remove(Index term) {
  const auto is_it = [&](const Member& member) { return member->index == term; };
  const Index position = std::ranges::find_if(members_, is_it) - members_.begin();
  if (position == size()) return;
  update_unexplained(position, 1);
  just_removed_ = {term, ridges_[position]};
  factor_.remove(position);
  members_.erase(members_.begin() + position);
  ridges_.erase(ridges_.begin() + position);
}

// H⁻¹ with and without a member differ by hh'/h[position], where h is that member's column of H⁻¹.
void Span::update_unexplained(Index position, float direction) {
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
