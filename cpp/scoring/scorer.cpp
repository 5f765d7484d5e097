#include "scoring/least_squares.hpp"

#include <span>

#include "common/cholesky.hpp"
#include "common/kernels.hpp"
#include "prepare/column_cache.hpp"

namespace corrsel {
namespace {

// Neighbouring supports differ by a column or two, so one factorisation follows them all.
class Scorer {
 public:
  using Support = std::span<const Index>;

  Scorer(const Design& design, const Vector& y, Monitor& monitor)
      : y_(y), monitor_(monitor), cache_(design), residual_(y) {}

  void assign(Support support, const double* values) {
    model_.clear();
    columns_.clear();
    for (const Index j : support) {
      model_.push_back({j, *values++});
      columns_.push_back(cache_.load(j).data());
    }
    update_residual();
  }

  void refit(Support support) {
    if (follow(support)) solve();
  }

  // A path can reach an exact fit by way of columns that it then has no need of.
  WorkingSet::Solution without_idle_columns() {
    WorkingSet::Solution needed = model();
    const double total = y_.squaredNorm();
    if (mse() > kExactFit * total) return needed;
    // Together the idle ones are worth no more than an exact fit may leave.
    const double idle = std::sqrt(kExactFit * total) / std::ssize(needed);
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
  double mse() const { return residual_.squaredNorm(); }

 private:
  struct Columns {
    const double* const* data;
    const double* operator()(Index i) const { return data[i]; }
  };
  Columns column() const { return {columns_.data()}; }

  void solve() {
    Vector step(model_.size());
    update_residual();
    // The second step repairs what the normal equations lose on correlated columns.
    for (int pass = 0; pass < 2; ++pass) {
      dot_columns(column(), step.size(), y_.size(), residual_.data(), step.data());
      factor_.solve(step);
      for (Index i = 0; i < step.size(); ++i) model_[i].coef += step[i];
      update_residual();
    }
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
    dot_columns(column(), cross.size(), y_.size(), values.data(), cross.data());
    if (!factor_.append(cross, values.squaredNorm())) return false;
    model_.push_back({j, 0});
    columns_.push_back(values.data());
    return true;
  }

  void update_residual() {
    residual_ = y_;
    const auto weight = [&](Index i) { return -model_[i].coef; };
    add_columns(column(), weight, std::ssize(model_), y_.size(), residual_.data());
  }

  const Vector& y_;
  Monitor& monitor_;
  ColumnCache cache_;
  WorkingSet::Solution model_;  // in the order of columns_ and the factor
  std::vector<const double*> columns_;
  Cholesky factor_;
  Vector residual_;
};

}  // namespace

Path score_path(const Design& design, const Vector& y, const Path& path, bool refit,
                Monitor& monitor) {
  Path scored;
  scored.features = path.features;
  scored.unconverged = path.unconverged;
  scored.cut_off = path.cut_off;
  Scorer scorer(design, y, monitor);
  for (Index t = 0; t < path.size(); ++t) {
    const Index start = path.starts[t];
    const auto support = std::span(path.indices).subspan(start, path.starts[t + 1] - start);
    if (refit) {
      scorer.refit(support);
    } else {
      scorer.assign(support, path.values.data() + start);
    }
    scored.append(path.alphas[t], refit ? scorer.without_idle_columns() : scorer.model(),
                  scorer.mse());
  }
  return scored;
}

}  // namespace corrsel
