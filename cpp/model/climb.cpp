#include "model/climb.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/top_scores.hpp"

namespace corrsel {
namespace {

// These bound the search, and not what it may find: a turn can double the number of terms.
constexpr int kMaxTurns = 20;
constexpr Index kLeastNewColumns = 6;
// A wild row lies more than 3.5 deviations out. Those beyond 2.5, or 3.7 median sizes, are tried.
constexpr double kSuspect = 3.7;
// Each pass can raise a width by the degrees of freedom, so these reach the widest.
constexpr int kWidthPasses = 8;

// Turns the inverse of a matrix into that of the matrix without row and column i.
void eliminate(Matrix& inverse, Index i, const Indices& others) {
  const Vector column = inverse(others, i);
  const double pivot = inverse(i, i);
  inverse = inverse(others, others).eval();
  inverse.noalias() -= column * (column.transpose() / pivot);
}

class Climber {
 public:
  Climber(Noise& noise, const Prior& prior, State start, Monitor& monitor)
      : noise_(noise), prior_(prior), monitor_(monitor), state_(std::move(start)) {}

  Summit run(Intake intake) {
    Summit best{state_, -kInfinity};
    start_widths();
    // A spiky column of the start may be hiding wild rows.
    if (intake.rows) take_in(suspect_rows(pull(noise_, prior_, {{}, state_.entry})), kRow);
    for (int turn = 0; turn < kMaxTurns; ++turn) {
      drop_terms();
      const double log_posterior = choose_entry();
      if (!(log_posterior > best.log_posterior + 1e-6)) break;
      best = {state_, log_posterior};
      const Vector pulled = pull(noise_, prior_, state_);
      if (intake.columns) take_in(promising_columns(pulled), kColumn);
      if (intake.rows) take_in(suspect_rows(pulled), kRow);
    }
    std::ranges::sort(best.state.terms, {}, &Term::index);
    return best;
  }

 private:
  Indices promising_columns(const Vector& pulled) const {
    const Design& design = noise_.design();
    Eigen::ArrayXf scores = design.panels().products(pulled.cast<float>()).topRows(design.cols());
    scores = (prior_.profiles.row(0).transpose().array() > 0).select(scores.abs(), 0);
    return best_absent(scores, 0, std::max(kLeastNewColumns, prior_.sizes(state_)[kColumn]),
                       kColumn);
  }

  Indices suspect_rows(const Vector& pulled) const {
    const Eigen::ArrayXf sizes = pulled.cwiseAbs().cast<float>();
    Eigen::ArrayXf sorted = sizes;
    std::nth_element(sorted.begin(), sorted.begin() + sorted.size() / 2, sorted.end());
    const float least = kSuspect * sorted[sorted.size() / 2];
    return best_absent((sizes > least).select(sizes, 0), noise_.design().cols(), sizes.size(),
                       kRow);
  }

  // Up to `count` of the terms from `first` on, within the number that the prior allows.
  Indices best_absent(Eigen::ArrayXf scores, Index first, Index count, Kind kind) const {
    for (const Term& term : state_.terms) {
      if (prior_.kind(term.index) == kind) scores[term.index - first] = 0;
    }
    const Index most = kind == kRow ? prior_.log_row_sets.size() : prior_.log_column_sets.cols();
    count = std::min(count, most - 1 - prior_.sizes(state_)[kind]);
    if (count <= 0) return {};
    Indices best = top_scores(scores, count);
    std::ranges::stable_sort(best, std::greater(), [&](Index i) { return scores[i]; });
    best.resize(std::min(count, std::ssize(best)));
    for (Index& term : best) term += first;
    return best;
  }

  void take_in(const Indices& terms, Kind kind) {
    for (const Index term : terms) state_.terms.push_back({term, state_.shared_widths[kind]});
  }

  Evidence fit_widths() {
    const Index scale = state_.entry[kScale];
    Evidence evidence(noise_, prior_, state_);
    for (int pass = 0; pass < kWidthPasses; ++pass) {
      monitor_.check();
      const State before = state_;
      const double variance = evidence.rss(scale) / noise_.dof();
      prior_.set_widths(state_, evidence.mean(scale).cwiseAbs2() / variance, nullptr);
      if (std::ranges::equal(before.terms, state_.terms, {}, &Term::width, &Term::width)) break;
      evidence.set_widths(prior_, state_);
    }
    evidence.keep_starts(state_);
    return evidence;
  }

  // Widths that rise from narrow can settle where the smaller effects pass for noise. So those that
  // fall from least squares get a trial too.
  void start_widths() {
    const auto fit = [&] {
      const double log_joint = fit_widths().log_joints()[state_.entry[kScale]];
      return log_joint + prior_.log_widths(state_);
    };
    const double from_below = fit();
    const State below = state_;
    for (Term& term : state_.terms) term.width = prior_.widths.size() - 1;
    if (!(fit() > from_below)) state_ = below;
  }

  // Goes all the way to the empty model, as noise columns can hold each other up.
  void drop_terms() {
    const Index scale = state_.entry[kScale], count = std::ssize(state_.terms);
    Index profile = 0;
    prior_.log_support(state_).maxCoeff(&profile);
    const Evidence evidence = fit_widths();
    Matrix inverse = evidence.inverse();
    Matrix plain = plain_correlations(noise_, state_).llt().solve(Matrix::Identity(count, count));
    Vector mean = evidence.mean(scale);
    double rss = evidence.rss(scale), log_joint = evidence.log_joints()[scale], log_prior = 0;
    double best = log_joint + prior_.log_widths(state_);
    for (State rest = state_; !rest.terms.empty();) {
      monitor_.check();
      const auto sizes = prior_.sizes(rest);
      const Vector prior_gains = Vector::NullaryExpr(mean.size(), [&](Index i) {
        const Kind kind = prior_.kind(rest.terms[i].index);
        const double weight = kind == kColumn ? prior_.profiles(profile, rest.terms[i].index) : 1;
        return prior_.log_set(kind, sizes[kind] - 1, profile) -
               prior_.log_set(kind, sizes[kind], profile) + std::log(plain(i, i)) / 2 -
               std::log(weight);
      });
      const Vector fit_gains = Vector::NullaryExpr(mean.size(), [&](Index i) {
        return (std::log(prior_.widths[rest.terms[i].width] / inverse(i, i)) -
                noise_.dof() * std::log1p(mean[i] * mean[i] / inverse(i, i) / rss)) /
               2;
      });
      Index i = 0;
      (prior_gains + fit_gains).maxCoeff(&i);
      Indices others(mean.size());
      std::iota(others.begin(), others.end(), 0);
      others.erase(others.begin() + i);
      rest.terms.erase(rest.terms.begin() + i);
      log_prior += prior_gains[i];
      eliminate(plain, i, others);
      if (evidence.is_exact()) {
        log_joint += fit_gains[i];
        rss += mean[i] * mean[i] / inverse(i, i);
        mean = (mean - inverse.col(i) * (mean[i] / inverse(i, i))).eval()(others).eval();
        eliminate(inverse, i, others);
      } else {
        const Evidence smaller(noise_, prior_, rest);
        smaller.keep_starts(rest);
        log_joint = smaller.log_joints()[scale], mean = smaller.mean(scale),
        inverse = smaller.inverse();
      }
      if (const double value = log_joint + log_prior + prior_.log_widths(rest); value > best) {
        best = value, state_ = rest;
      }
    }
  }

  // Returns the log posterior.
  double choose_entry() {
    double best = fit_widths().log_joints().maxCoeff(&state_.entry[kScale]);
    for (const Part part : {kBackground, kGrouping, kVariance}) {
      State trial = state_;
      const Index current = state_.entry[part];
      for (trial.entry[part] = 0; trial.entry[part] < noise_.count(part); ++trial.entry[part]) {
        if (trial.entry[part] == current) continue;
        monitor_.check();
        const Evidence evidence(noise_, prior_, trial);
        const double value = evidence.log_joints().maxCoeff(&trial.entry[kScale]);
        if (value > best) best = value, state_.entry = trial.entry;
      }
    }
    return best + log_sum_exp(prior_.log_support(state_)) + prior_.log_widths(state_) +
           log_dilution(plain_correlations(noise_, state_));
  }

  Noise& noise_;
  const Prior& prior_;
  Monitor& monitor_;
  State state_;
};

}  // namespace

Summit climb(Noise& noise, const Prior& prior, State start, Intake intake, Monitor& monitor) {
  return Climber(noise, prior, std::move(start), monitor).run(intake);
}

}  // namespace corrsel
