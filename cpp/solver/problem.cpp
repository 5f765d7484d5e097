#include "solver/problem.hpp"

namespace corrsel {

Problem::Problem(const Design& design, const Penalty& penalty, const VectorView& factors,
                 double tolerance)
    : design(design), penalty(penalty), factors(factors), tolerance(tolerance) {
  const VectorView norms = design.norms();
  const double usual_threshold = penalty.entry_threshold(kInfinity);
  reach = norms.array() / (factors.array() * usual_threshold);
  if (factors.minCoeff() == 0 || penalty.is_concave()) {
    for (Index j = 0; j < design.cols(); ++j) {
      if (factors[j] == 0 || norms[j] == 0) {
        reach[j] = 0;
        if (norms[j] > 0) unpenalised.push_back(j);
      } else if (const double curvature = norms[j] * norms[j]; !penalty.is_convex(curvature)) {
        reach[j] *= usual_threshold / penalty.entry_threshold(curvature);
      }
    }
  }
  reach = reach.cwiseMin(1e300);
  longest_reach = std::max(reach.maxCoeff(), 1e-300);
  relative_reach.setZero(round_up(design.cols(), Panels::kWidth));
  const double unit = 1 / longest_reach;
  for (Index j = 0; j < design.cols(); ++j) {
    relative_reach[j] = static_cast<float>(reach[j] * unit + (reach[j] > 0 ? 1e-25 : 0));
  }
}

}  // namespace corrsel
