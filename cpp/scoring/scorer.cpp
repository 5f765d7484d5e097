#include "scoring/scorer.hpp"

#include <span>

#include "common/cholesky.hpp"
#include "common/kernels.hpp"
#include "family/newton.hpp"
#include "prepare/column_cache.hpp"

namespace corrsel {
namespace {

// The step that promises this little leaves an error of its square. Under separation, further ones
// would each add as much again to the coefficients, for a gain that no criterion could notice.
constexpr double kSettled = 1e-9;

// Neighbouring supports differ by a column or two, so one factorisation follows them all.
class Scorer {
 public:
  using Support = std::span<const Index>;

  Scorer(const Design& design, const Family& family, double ridge, Monitor& monitor)
      : family_(family.clone()),
        ridge_(ridge),
        monitor_(monitor),
        cache_(design),
        fitted_(padded(design.rows())) {
    evaluate();
    null_deviance_ = deviance_;
  }

  void assign(Support support, const double* values) {
    model_.clear();
    columns_.clear();
    for (const Index j : support) {
      model_.push_back({j, *values++});
      columns_.push_back(cache_.load(j).data());
    }
    evaluate();
  }

  void refit(Support support) {
    if (follow(support)) family_->response() ? solve_quadratic() : solve_by_newton();
  }

  // A path can reach an exact fit by way of columns that it then has no need of.
  WorkingSet::Solution without_idle_columns() {
    WorkingSet::Solution needed = model();
    if (!family_->response() || deviance_ > kExactFit * null_deviance_) return needed;
    // Together the idle ones are worth no more than an exact fit may leave.
    const double idle = std::sqrt(kExactFit * null_deviance_) / std::ssize(needed);
    std::erase_if(needed, [&](auto term) {
      return std::abs(term.coef) * cache_.load(term.index).norm() <= idle;
    });
    return needed;
  }

  WorkingSet::Solution model() const {
    WorkingSet::Solution sorted = model_;
    std::ranges::sort(sorted, {}, &WorkingSet::Term::index);
    return sorted;
  }
  double deviance() const { return deviance_; }
  double intercept() const { return family_->intercept(); }

 private:
  struct Columns {
    const double* const* data;
    const double* operator()(Index i) const { return data[i]; }
  };
  Columns column() const { return {columns_.data()}; }

  void solve_quadratic() {
    evaluate();
    // The second step repairs what the normal equations lose on correlated columns.
    for (int pass = 0; pass < 2; ++pass) {
      Vector step = downhill();
      factor_.solve(step);
      move(step);
    }
  }

  // Without a ridge it starts from zero: a separated neighbour would make it depend on the path.
  void solve_by_newton() {
    monitor_.check();
    const Index count = std::ssize(model_), length = fitted_.size();
    Matrix columns(length, count);
    Vector start = Vector::Zero(count);
    for (Index i = 0; i < count; ++i) {
      columns.col(i) = Vector::Map(columns_[i], length);
      if (ridge_ > 0) start[i] = model_[i].coef;
    }
    const Matrix penalty = (ridge_ * columns.colwise().squaredNorm()).asDiagonal();
    const Mode mode = find_mode(*family_, columns, Vector::Zero(length), penalty, start, kSettled);
    for (Index i = 0; i < count; ++i) model_[i].coef = mode.coef[i];
    evaluate();
  }

  Vector downhill() const {
    Vector products(model_.size());
    dot_columns(column(), products.size(), fitted_.size(), family_->residual().data(),
                products.data());
    return products;
  }

  void move(const Vector& step) {
    for (Index i = 0; i < step.size(); ++i) model_[i].coef += step[i];
    evaluate();
  }

  // Brings the factor to this support and returns whether anything changed.
  bool follow(Support support) {
    bool changed = false;
    std::vector<bool> present(support.size());
    for (Index i = std::ssize(model_) - 1; i >= 0; --i) {
      const auto found = std::ranges::lower_bound(support, model_[i].index);
      if (found != support.end() && *found == model_[i].index) {
        present[found - support.begin()] = true;
        continue;
      }
      factor_.remove(i);
      model_.erase(model_.begin() + i);
      columns_.erase(columns_.begin() + i);
      changed = true;
    }
    for (Index i = 0; i < std::ssize(support); ++i) {
      if (!present[i]) changed |= append(support[i]);
    }
    return changed;
  }

  bool append(Index j) {
    monitor_.check();
    const auto values = cache_.load(j);
    Vector cross(model_.size());
    dot_columns(column(), cross.size(), fitted_.size(), values.data(), cross.data());
    if (!factor_.append(cross, values.squaredNorm())) return false;
    model_.push_back({j, 0});
    columns_.push_back(values.data());
    return true;
  }

  void evaluate() {
    fitted_.setZero();
    const auto weight = [&](Index i) { return model_[i].coef; };
    add_columns(column(), weight, std::ssize(model_), fitted_.size(), fitted_.data());
    deviance_ = family_->evaluate(fitted_);
  }

  std::unique_ptr<Family> family_;
  double ridge_;
  Monitor& monitor_;
  ColumnCache cache_;
  WorkingSet::Solution model_;  // in the order of columns_ and the factor
  std::vector<const double*> columns_;
  Cholesky factor_;  // of X'X
  Vector fitted_;
  double deviance_, null_deviance_;
};

}  // namespace

Path score_path(const Design& design, const Family& family, const Path& path, bool refit,
                double ridge, Monitor& monitor) {
  Path scored;
  scored.features = path.features;
  scored.unconverged = path.unconverged;
  scored.cut_off = path.cut_off;
  Scorer scorer(design, family, ridge, monitor);
  for (Index t = 0; t < path.size(); ++t) {
    const Index start = path.starts[t];
    const auto support = std::span(path.indices).subspan(start, path.starts[t + 1] - start);
    if (refit) {
      scorer.refit(support);
    } else {
      scorer.assign(support, path.values.data() + start);
    }
    scored.append(path.alphas[t], refit ? scorer.without_idle_columns() : scorer.model(),
                  scorer.deviance(), scorer.intercept());
  }
  return scored;
}

}  // namespace corrsel
