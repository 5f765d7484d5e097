// The Hessian X'HX + diag(penalty curvature) of the active variables, kept factored as they come
// and go. It covers the first size() of them, in their order.
#pragma once

#include <Eigen/Cholesky>

#include "common/cholesky.hpp"
#include "solver/expansion.hpp"
#include "solver/variable.hpp"

namespace corrsel {

class NewtonSystem {
 public:
  virtual ~NewtonSystem() = default;
  virtual Index size() const = 0;
  virtual void clear() = 0;

  // Whether the variable's penalty has changed too much since it was factored.
  bool is_stale(const Variable& variable) const {
    if (variable.factored_curvature == variable.piece.curvature) return false;
    // The ridge term changes with every alpha. A few more steps cost less than factoring again.
    const double ratio = variable.factored_curvature / curvature_for(variable);
    return !(ratio > 0.75 && ratio < 1.33);
  }

  // Takes in active[size()]. If that would end positive definiteness it returns false, and the
  // first size() + 1 entries of `ray` are a direction of zero or negative curvature.
  virtual bool append(const Variables& active, Vector& ray) = 0;
  virtual void remove(const Variables& active, Index position) = 0;
  virtual void solve(const Variables& active, Eigen::Ref<Vector> vector) = 0;

 protected:
  virtual double curvature_for(const Variable& variable) const { return variable.piece.curvature; }
};

// Factors the Hessian itself.
class PrimalSystem final : public NewtonSystem {
 public:
  explicit PrimalSystem(Expansion& loss) : loss_(loss) {}
  Index size() const override { return factor_.size(); }
  void clear() override { factor_.clear(); }
  bool append(const Variables& active, Vector& ray) override;
  void remove(const Variables&, Index position) override { factor_.remove(position); }
  void solve(const Variables&, Eigen::Ref<Vector> vector) override { factor_.solve(vector); }

 private:
  Expansion& loss_;
  Cholesky factor_;
};

// For a least-squares elastic net with far more active variables than rows: factors I + X diag⁻¹
// X', which is rows x rows, and solves by the Woodbury identity.
class DualSystem final : public NewtonSystem {
 public:
  explicit DualSystem(Index length) : factor_(Matrix::Identity(length, length)) {}
  Index size() const override { return size_; }
  void clear() override { *this = DualSystem(factor_.rows()); }
  bool append(const Variables& active, Vector& ray) override;
  void remove(const Variables& active, Index position) override;
  void solve(const Variables& active, Eigen::Ref<Vector> vector) override;

 private:
  double curvature_for(const Variable& variable) const override;

  Eigen::LLT<Matrix> factor_;
  Index size_ = 0;
};

}  // namespace corrsel
