#include "screening/partial_correlations.hpp"

#include <algorithm>
#include <numeric>

namespace corrsel {
namespace {

// A unit vector with less squared norm than this left is spanned by the conditioning set.
constexpr double kSpanned = 1e-12;

// Walks the conditioning sets depth first. A set differs from its parent by one Gram-Schmidt
// vector, so a test costs one product, and no correlation matrix is ever formed.
class SubsetWalk {
 public:
  SubsetWalk(const Matrix& columns, const Vector& y, Index order, double threshold, Index max_tests,
             Monitor& monitor)
      : columns_(columns),
        y_(y),
        order_(order),
        threshold_(threshold),
        max_tests_(max_tests),
        monitor_(monitor),
        basis_(y.size(), order),
        covariances_(columns.cols(), order + 1),
        variances_(Matrix::Ones(columns.cols(), order + 1)),
        given_(columns.cols()),
        alive_(columns.cols()) {
    covariances_.col(0) = columns.transpose() * y;
    std::iota(alive_.begin(), alive_.end(), 0);
    result_.smallest.setOnes(columns.cols());
  }

  PartialCorrelations run() {
    visit(0, 0, 1);
    return std::move(result_);
  }

 private:
  void visit(Index depth, Index first, double y_variance) {
    if (depth == order_) return test(y_variance);
    for (Index k = first; k + order_ - depth <= columns_.cols() && !alive_.empty(); ++k) {
      monitor_.check();
      if (result_.tests >= max_tests_) {
        result_.complete = false;
        return;
      }
      given_[k] = true;
      visit(depth + 1, k + 1, y_variance - condition_on(k, depth));
      given_[k] = false;
    }
  }

  // Returns the variance of y that the column explains.
  double condition_on(Index k, Index depth) {
    auto direction = basis_.col(depth);
    direction = columns_.col(k);
    for (Index i = 0; i < depth; ++i) direction -= basis_.col(i).dot(direction) * basis_.col(i);
    const double squares = direction.squaredNorm();
    direction *= squares > kSpanned ? 1 / std::sqrt(squares) : 0;
    const double along_y = direction.dot(y_);
    for (const Index j : alive_) {
      const double along_x = direction.dot(columns_.col(j));
      covariances_(j, depth + 1) = covariances_(j, depth) - along_x * along_y;
      variances_(j, depth + 1) = variances_(j, depth) - along_x * along_x;
    }
    result_.tests += std::ssize(alive_);
    return along_y * along_y;
  }

  void test(double y_variance) {
    for (const Index j : alive_) {
      if (given_[j]) continue;
      const double variance = variances_(j, order_);
      const bool defined = variance > kSpanned && y_variance > kSpanned;
      const double correlation =
          defined ? std::abs(covariances_(j, order_)) / std::sqrt(variance * y_variance) : 0;
      result_.smallest[j] = std::min(result_.smallest[j], correlation);
    }
    std::erase_if(alive_, [&](Index j) { return result_.smallest[j] <= threshold_; });
  }

  const Matrix& columns_;
  const Vector& y_;
  Index order_;
  double threshold_;
  Index max_tests_;
  Monitor& monitor_;
  Matrix basis_;
  Matrix covariances_, variances_;  // of each column, given the set so far; one column a depth
  std::vector<bool> given_;
  Indices alive_;
  PartialCorrelations result_;
};

}  // namespace

PartialCorrelations test_partial_correlations(const Matrix& columns, const Vector& y, Index order,
                                              double threshold, Index max_tests, Monitor& monitor) {
  return SubsetWalk(columns, y, order, threshold, max_tests, monitor).run();
}

}  // namespace corrsel
