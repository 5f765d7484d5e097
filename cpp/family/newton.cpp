#include "family/newton.hpp"

#include <stdexcept>

namespace corrsel {
namespace {

// Under separation a step divides the deviance by about e. Otherwise five or six are enough.
constexpr int kMaxNewtonSteps = 100;
// A step that has been halved this often is lost in rounding.
constexpr int kMaxHalvings = 50;
// Where the curvature is all but gone, a step could be of any length. A column of norm 1 that moves
// by this much takes any probability to 0 or 1.
constexpr double kLongestNewtonStep = 20;

// Damped as little as rounding allows.
void factorise(Matrix hessian, const Vector& squares, Eigen::LLT<Matrix>& factor) {
  for (double damping = kLeastCurvature; damping < 1e6; damping *= 1000) {
    hessian.diagonal() += damping * squares;
    if (factor.compute(hessian).info() == Eigen::Success) return;
  }
  throw std::overflow_error("a fit has overflowed");
}

}  // namespace

Mode find_mode(Family& family, const Matrix& columns, const Vector& offset, const Matrix& penalty,
               Vector start, double tolerance) {
  Vector fitted(offset.size());
  const auto objective_at = [&](const Vector& coef) {
    fitted = offset;
    fitted.noalias() += columns * coef;
    return family.evaluate(fitted) + coef.dot(penalty * coef);
  };
  Mode mode{std::move(start), 0, {}};
  mode.objective = objective_at(mode.coef);
  const Vector squares = columns.colwise().squaredNorm();
  for (int left = kMaxNewtonSteps; left > 0; --left) {
    factorise(family.hessian(columns) + penalty, squares, mode.factor);
    if (columns.cols() == 0) break;
    const Vector downhill = columns.transpose() * family.residual() - penalty * mode.coef;
    Vector step = mode.factor.solve(downhill);
    const double promised = step.dot(downhill);
    const double bound = mode.objective + kDevianceRounding * (1 + mode.objective);
    step /= std::max((columns * step).norm() / (kLongestNewtonStep + fitted.norm()), 1.0);
    mode.objective = objective_at(mode.coef + step);
    for (int half = 0; half < kMaxHalvings && !(mode.objective <= bound); ++half) {
      mode.objective = objective_at(mode.coef + (step /= 2));
    }
    mode.coef += step;
    if (promised <= tolerance) break;
  }
  return mode;
}

}  // namespace corrsel
