// The prior on the coefficients of a support, and the evidence that it gives.
#pragma once

#include "common/types.hpp"
#include "sampler/columns.hpp"

namespace corrsel {

// Coefficient j is N(sign_j * magnitude, σ²/ridge). The shared magnitude is
// N(0, σ²/magnitude_ridge) and p(σ²) ∝ 1/σ², so all three integrate out exactly.
struct Slab {
  enum class Signs {
    kNone,     // there is no shared magnitude
    kFree,     // each sign is a fair coin, and part of the chain's state
    kAligned,  // every sign is +1
  };

  Signs signs;
  double ridge;
  double magnitude_ridge;
  double log_prior;
};

// One support, decomposed once so that each slab then costs O(size).
class Evidence {
 public:
  explicit Evidence(const Members& members);

  // The signs of a ridge fit. Among free signs they hold nearly all of the mass.
  const Vector& fitted_signs() const { return fitted_signs_; }

  // log p(y, slab | support) up to a constant. Free signs are the fitted ones or all their
  // opposites, which are the same model.
  Vector log_joint(const std::vector<Slab>& slabs, Index dof) const;

 private:
  // X'X's eigenvalues; X'y, the fitted signs and a vector of ones in the basis of its eigenvectors.
  Eigen::ArrayXd eigenvalues_, response_, fitted_, aligned_;
  Vector fitted_signs_;
};

}  // namespace corrsel
