#include "nodewise/nodewise.hpp"

#include <map>

#include "family/gaussian.hpp"
#include "solver/check.hpp"

namespace corrsel {
namespace {

constexpr double kTolerance = 1e-7;
// Of a column's norm. Below this it is a combination of the others, and alpha falls no further.
constexpr double kSmallestResidual = 1e-4;

// The square-root Lasso is the Lasso at the alpha that equals level * |residual|.
class Node {
 public:
  Node(const Problem& problem, Index column, double level, Monitor& monitor)
      : problem_(problem),
        column_(column),
        level_(level),
        working_set_(problem, Gaussian(problem.design.rows(), problem.design.column(column)),
                     monitor),
        alpha_(level * problem.design.norms()[column]),
        smallest_alpha_(kSmallestResidual * alpha_) {}

  double mse() const { return working_set_.deviance(); }

  Check check() {
    const Index shortlist = std::max(32 + 2 * working_set_.active_count(), working_set_.size() / 2);
    return Check(problem_, working_set_, working_set_.residual(), Vector::Constant(1, alpha_), 1,
                 shortlist, column_);
  }

  // While the signs hold, RSS is linear in alpha², so a secant step lands on the fixed point.
  // The plain iteration never passes it, and bounds the step from one side.
  void solve(const Indices& new_columns) {
    working_set_.add(new_columns);
    double low = smallest_alpha_ * smallest_alpha_, high = alpha_ * alpha_;
    double square = high, last_square = 0, last_image = 0;
    for (int step = 0; step < 100; ++step) {
      alpha_ = std::sqrt(square);
      working_set_.solve(alpha_);
      const double image = level_ * level_ * mse();
      if (image < square) {
        high = std::max(image, low);
      } else {
        low = std::min(image, high);
      }
      if (std::abs(std::clamp(image, low, high) - square) <= kTolerance * square) break;
      const double slope = step > 0 ? (image - last_image) / (square - last_square) : 0;
      const double secant = slope < 1 ? (image - slope * square) / (1 - slope) : 0;
      last_square = square, last_image = image;
      const bool inside = secant >= low && secant <= high;
      square = std::max(inside ? secant : (low + high) / 2, high / 4);
    }
  }

 private:
  const Problem& problem_;
  Index column_;
  double level_;
  WorkingSet working_set_;
  double alpha_, smallest_alpha_;
};

}  // namespace

Vector nodewise_mse(const Design& design, const Indices& nodes, const VectorView& factors,
                    double level, Index threads, Monitor& monitor) {
  const Problem problem(design, Penalty::elastic_net(1, 0), factors, kTolerance);
  const Index count = std::ssize(nodes);
  // An open node holds about a hundred columns. On long columns, together they stay within X's
  // size.
  const Index most_open = 1 + std::max(design.cols() / 100, 8192 / design.rows());
  Vector mse(count);
  parallel_for(round_up(count, kNodesPerTask) / kNodesPerTask, threads, monitor, [&](Index task) {
    std::map<Index, Node> open;
    const Index end = std::min(count, (task + 1) * kNodesPerTask);
    for (Index next = task * kNodesPerTask; next < end || !open.empty();) {
      for (; next < end && std::ssize(open) < most_open; ++next) {
        open.try_emplace(next, problem, nodes[next], level, monitor);
      }
      std::vector<Check> checks;
      for (auto& [_, node] : open) checks.push_back(node.check());
      auto entry = open.begin();
      for (const Check::Verdict& verdict : Check::run(checks)) {
        auto& [i, node] = *entry++;
        if (verdict.passed == 1) {
          mse[i] = node.mse();
          open.erase(Index{i});
        } else {
          node.solve(verdict.shortlist);
        }
      }
    }
  });
  return mse;
}

}  // namespace corrsel
