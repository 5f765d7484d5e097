#pragma once

#include "common/cholesky.hpp"
#include "common/types.hpp"
#include "sampler/columns.hpp"
#include "sampler/slab.hpp"

namespace corrsel {

// A support under one slab, which gains or loses a member in O(p * size).
// H is X'X + ridge * I over the members.
class Support {
 public:
  // The posterior given the support. The last three describe the shared magnitude, if there is one.
  struct Fit {
    Vector coefficients;  // H⁻¹X'y
    double rss;           // of those coefficients, with the ridge's penalty
    Vector solved_signs;  // H⁻¹signs
    double magnitude_product = 0;
    double magnitude_pivot = 1;

    double total_rss() const {
      return rss - magnitude_product * magnitude_product / magnitude_pivot;
    }
    Vector posterior_mean() const {
      return coefficients + magnitude_product / magnitude_pivot * solved_signs;
    }
  };

  explicit Support(const Columns& columns)
      : unexplained_(columns.padded_size()), before_update_(columns.padded_size()) {}

  Index size() const { return std::ssize(members_); }
  const Members& members() const { return members_; }
  VectorView signs() const { return Vector::Map(signs_.data(), size()); }
  const Slab& slab() const { return slab_; }
  // 1 - x'X H⁻¹X'x for every column x: what the members leave of its squared norm.
  const PerColumn& unexplained() const { return unexplained_; }

  // Starts afresh, which also clears the rounding that updates have gathered.
  void assign(const Members& members, const Vector& signs, const Slab& slab);
  void add(const Member& member, double sign);
  void remove(Index position);
  Fit fit();

 private:
  void update_unexplained(Index position, float direction);

  Members members_;
  std::vector<double> signs_;
  Slab slab_{};
  Cholesky factor_;  // of H
  PerColumn unexplained_;
  // Most removals are undone at once, which then costs no pass over the columns.
  PerColumn before_update_;
  Index just_removed_ = -1;
};

}  // namespace corrsel
