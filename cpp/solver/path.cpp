#include "solver/path.hpp"

#include "family/adjusted.hpp"
#include "family/gaussian.hpp"
#include "solver/check.hpp"

namespace corrsel {
namespace {

// With the forecast, this fills one block of the float32 kernel.
constexpr Index kBatchSize = 7;
// No step lowers alpha by more than this. Warm starts stay close, and a concave penalty reaches
// the minimum that continues the path however coarse the caller's grid is.
constexpr double kLongestStep = 0.9;

struct Stop {
  double alpha;
  bool reported;
};

std::vector<Stop> plan_stops(const Grid& grid, double alpha_max) {
  std::vector<Stop> stops;
  if (grid.trace && (grid.alphas.array() < alpha_max).all()) stops.push_back({alpha_max, true});
  stops.reserve(grid.alphas.size());
  double from = alpha_max;
  for (const double value : grid.alphas) {
    const double to = grid.relative ? value * (alpha_max > 0 ? alpha_max : 1) : value;
    const double span = to < kLongestStep * from ? std::log(to) - std::log(from) : 0;
    const double steps = std::ceil(span / std::log(kLongestStep));
    for (double i = 1; i < steps; ++i) {
      stops.push_back({from * std::exp(span * i / steps), grid.trace});
    }
    stops.push_back({to, true});
    from = std::min(from, to);
  }
  return stops;
}

// Solves a batch of alphas on the working set, checks them in one pass over X, keeps those before
// the first failure and goes on from there.
class PathSolver {
 public:
  PathSolver(const Problem& problem, const Family& family, const Grid& grid, Monitor& monitor)
      : problem_(problem),
        grid_(grid),
        working_set_(problem, family, monitor),
        residuals_(padded(family.rows()), kBatchSize + 1) {
    path_.features = problem.design.cols();
  }

  Path run() {
    stops_ = plan_stops(grid_, start());
    path_.reserve(std::ssize(stops_));
    while (next_ < std::ssize(stops_)) {
      const Index count = solve_batch();
      const auto [passed, shortlist] = check_batch(count);
      for (Index t = 0; t < passed; ++t) accept(batch_[t]);
      if (next_ == std::ssize(stops_)) break;
      const bool failed = passed < count;
      if (failed) working_set_.restore(accepted_);
      // Until there is progress the working set only grows, so there must be some in the end.
      if (passed > 0) working_set_.drop_inactive();
      failures_ = passed > 0 ? 0 : failures_ + 1;
      batch_size_ = failed ? kBatchSize / 2 : kBatchSize;
      working_set_.add(shortlist);
    }
    return std::move(path_);
  }

 private:
  struct Trial {
    Stop stop;
    bool converged, too_large;
    WorkingSet::Solution solution;
    double deviance, intercept;
  };

  // Fits the unpenalised columns, fills the working set, and returns the alpha of the first entry.
  double start() {
    working_set_.solve(0);
    working_set_.write_solution(accepted_);
    const Indices shortlist = check(working_set_.residual(), Vector::Ones(1), 0).shortlist;
    working_set_.add(shortlist);
    // What unpenalised columns leave of a separable outcome depends only on where they stopped.
    if (is_saturated(working_set_.deviance()) && !working_set_.loss().is_exact()) return 0;
    double alpha_max = 0;
    for (const Index j : shortlist) alpha_max = std::max(alpha_max, working_set_.entry_alpha(j));
    return alpha_max;
  }

  // Returns the number of trials.
  Index solve_batch() {
    const Index count = std::min<Index>(batch_size_, std::ssize(stops_) - next_);
    for (Index t = 0; t < count; ++t) {
      Trial& trial = batch_[t];
      trial.stop = stops_[next_ + t];
      trial.converged = working_set_.solve(trial.stop.alpha);
      working_set_.write_solution(trial.solution);
      residuals_.col(t) = working_set_.residual();
      trial.deviance = working_set_.deviance();
      trial.intercept = working_set_.loss().intercept();
      trial.too_large = too_large(trial.solution);
      if (trial.too_large || is_last(trial)) return t + 1;
    }
    return count;
  }

  // The last residual is a forecast for the end of the next batch: residual/alpha, extrapolated.
  Check::Verdict check_batch(Index count) {
    Vector alphas(count + 1);
    for (Index t = 0; t < count; ++t) alphas[t] = batch_[t].stop.alpha;
    const Index last = count - 1;
    alphas[count] = alphas[last];
    residuals_.col(count) = 2 * residuals_.col(last) - alphas[last] / alphas[0] * residuals_.col(0);
    return check(residuals_.leftCols(count + 1), std::move(alphas), count);
  }

  Check::Verdict check(const Check::Residuals& residuals, Vector alphas, Index count) {
    const Check one(problem_, working_set_, residuals, std::move(alphas), count, shortlist_size());
    return std::move(Check::run({&one, 1}).front());
  }

  void accept(const Trial& trial) {
    if (next_ == std::ssize(stops_)) return;
    path_.cut_off = trial.too_large;
    accepted_ = trial.solution;
    if (trial.stop.reported && !trial.too_large) {
      if (!trial.converged) path_.unconverged.push_back(path_.size());
      path_.append(trial.stop.alpha, trial.solution, trial.deviance, trial.intercept);
    }
    const bool ends = trial.too_large || is_last(trial);
    next_ = ends ? std::ssize(stops_) : next_ + 1;
  }

  bool is_last(const Trial& trial) const {
    if (!trial.stop.reported) return false;
    const Expansion& loss = working_set_.loss();
    const bool is_deep = trial.stop.alpha < 1.001e-4 * stops_.front().alpha;
    if (grid_.open_ended && is_deep && trial.deviance > 1e-6 * loss.null_deviance()) return true;
    return grid_.relative && is_saturated(trial.deviance);
  }

  bool is_saturated(double deviance) const {
    const Expansion& loss = working_set_.loss();
    return deviance <= (loss.is_exact() ? kExactFit : kSaturated) * loss.null_deviance();
  }

  bool too_large(const WorkingSet::Solution& solution) const {
    const auto penalised = [&](auto term) { return problem_.factors[term.index] > 0; };
    return std::ssize(solution) > grid_.max_features &&
           std::ranges::count_if(solution, penalised) > grid_.max_features;
  }

  // A longer list slows every solve, and a shorter one costs more passes over X.
  Index shortlist_size() const {
    const double usual =
        std::sqrt(problem_.design.cols()) / 4 + 2 * working_set_.active_count() + 8;
    return std::min<double>(std::ldexp(usual, failures_), problem_.design.cols());
  }

  const Problem& problem_;
  const Grid& grid_;
  WorkingSet working_set_;
  std::vector<Stop> stops_;
  Index next_ = 0;
  Index batch_size_ = kBatchSize;
  int failures_ = 0;  // batches in a row that made no progress
  WorkingSet::Solution accepted_;
  std::array<Trial, kBatchSize> batch_;
  Matrix residuals_;  // of the batch, and then its forecast
  Path path_;
};

Path on_raw_scale(Path path, const Design& design, double response_mean) {
  for (Index t = 0; t < path.size(); ++t) {
    path.intercepts[t] += response_mean;
    for (Index k = path.starts[t]; k < path.starts[t + 1]; ++k) {
      path.values[k] /= design.scales()[path.indices[k]];
      path.intercepts[t] -= path.values[k] * design.means()[path.indices[k]];
    }
  }
  return path;
}

}  // namespace

void Path::reserve(Index models) {
  alphas.reserve(models), starts.reserve(models + 1);
  deviances.reserve(models), intercepts.reserve(models);
  indices.reserve(2 * models), values.reserve(2 * models);
}

void Path::append(double alpha, const WorkingSet::Solution& solution, double deviance,
                  double intercept) {
  const Index start = starts.back();
  indices.resize(start + solution.size());
  values.resize(start + solution.size());
  std::ranges::transform(solution, indices.begin() + start, &WorkingSet::Term::index);
  std::ranges::transform(solution, values.begin() + start, &WorkingSet::Term::coef);
  starts.push_back(std::ssize(indices));
  alphas.push_back(alpha);
  deviances.push_back(deviance);
  intercepts.push_back(intercept);
}

Path solve_path(const Design& design, const Family& family, const PathSettings& settings,
                Monitor& monitor) {
  const Penalty penalty = family.response() ? settings.penalty : settings.penalty.without_jumps();
  const Problem problem(design, penalty, settings.factors, settings.tolerance);
  return PathSolver(problem, family, settings.grid, monitor).run();
}

std::vector<Path> solve_paths(const MatrixView& raw, const Outcomes& outcomes,
                              const std::vector<Recipe>& recipes, const PathSettings& settings,
                              Index threads, Monitor& monitor) {
  std::vector<Path> paths(recipes.size());
  parallel_for(std::ssize(recipes), threads, monitor, [&](Index i) {
    const Design design(raw, recipes[i]);
    const auto solve = [&](const Family& family, double response_mean) {
      paths[i] = on_raw_scale(solve_path(design, family, settings, monitor), design, response_mean);
    };
    if (const Vector* y = std::get_if<Vector>(&outcomes)) {
      auto [values, mean] = design.response(*y);
      solve(Gaussian(design.rows(), std::move(values)), mean);
    } else {
      const Family& family = *std::get<std::vector<const Family*>>(outcomes)[i];
      solve(*adjust(family, design.covariate_basis()), 0);
    }
  });
  return paths;
}

}  // namespace corrsel
