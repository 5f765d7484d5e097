#pragma once

#include "common/cholesky.hpp"
#include "common/types.hpp"
#include "sampler/columns.hpp"

namespace corrsel {

// Members, and what they leave of every other term, as they come and go in O(p * size).
// H is their correlations plus, on the diagonal, their ridges.
class Span {
 public:
  explicit Span(Index slots) : unexplained_(slots), before_update_(slots) {}

  Index size() const { return std::ssize(members_); }
  const std::vector<Member>& members() const { return members_; }
  // 1 - x'X H⁻¹X'x for every term x.
  const PerSlot& unexplained() const { return unexplained_; }
  // Replaces `vector` with H⁻¹vector and returns vector'H⁻¹vector.
  double solve(Eigen::Ref<Vector> vector) { return factor_.solve(vector); }

  // Also clears the rounding that updates have gathered.
  void clear();
  // False, with nothing changed, if the members span it to within rounding.
  bool add(const Member& member, double ridge);
  void remove(Index term);

 private:
  void update_unexplained(Index position, float direction);

  std::vector<Member> members_;
  std::vector<double> ridges_;
  Cholesky factor_;  // of H
  PerSlot unexplained_;
  // Most removals are undone at once, which then costs no pass over the terms.
  PerSlot before_update_;
  std::pair<Index, double> just_removed_{-1, 0};  // a term and its ridge
};

}  // namespace corrsel
