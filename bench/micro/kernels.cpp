// The core's kernels, each on rows x columns of correlated data.

#include <cmath>
#include <numeric>

#include "family/binomial.hpp"
#include "family/cox.hpp"
#include "family/gaussian.hpp"
#include "machine.hpp"
#include "nodewise/nodewise.hpp"
#include "sampler/additions.hpp"
#include "scoring/scorer.hpp"
#include "shifting/greedy.hpp"
#include "solver/check.hpp"
#include "solver/path.hpp"

namespace corrsel::micro {
namespace {

constexpr Index kSignals = 5;

Indices first(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// Five factors explain about 0.6 of each column, and the first columns are signals.
struct Data {
  explicit Data(const benchmark::State& state)
      : n(state.range(0)),
        p(state.range(1)),
        raw((std::srand(0), Matrix::Random(n, 5) * Matrix::Random(5, p) + Matrix::Random(n, p))),
        design({raw.data(), n, p, {n, 1}}, {first(n), Vector::Constant(n, 1 / std::sqrt(n))}),
        y(design.response(raw.leftCols(kSignals).rowwise().sum() + Vector::Random(n)).values),
        factors(Vector::Ones(p)),
        lasso(design, Penalty::elastic_net(1, 0), factors, 1e-7) {}

  Gaussian gaussian() const { return {n, y}; }

  NoiseOptions textbook_noise() const {
    const Vector zero = Vector::Zero(1);
    return {.responses = y.head(n),
            .multipliers = Vector::Ones(n),
            .groups = first(n),
            .groupings = zero,
            .directions = Matrix(n, 0),
            .backgrounds = Matrix(0, 1),
            .log_priors = {zero, zero, zero, zero},
            .fixed = Vector::Constant(n, 1 / std::sqrt(n)),
            .dof = n - 1,
            .floor = 1e-8};
  }

  Path solve(const Family& family) {
    const Grid grid{Vector::LinSpaced(100, 0, std::log(0.01)).array().exp(), true};
    return solve_path(design, family, {lasso.penalty, factors, lasso.tolerance, grid}, monitor);
  }

  double flops_per_pass() const { return 2.0 * n * p; }

  Index n, p;
  Matrix raw;
  Design design;
  Vector y, factors;
  Problem lasso;
  Monitor monitor;
};

// Counts one product with X for each alpha.
void path_solver(benchmark::State& state) {
  Data data(state);
  for (auto _ : state) benchmark::DoNotOptimize(data.solve(data.gaussian()));
  report_arithmetic<float>(state, 100 * data.flops_per_pass());
}

// Eight solutions that all pass.
void batched_check(benchmark::State& state) {
  Data data(state);
  WorkingSet working_set(data.lasso, data.gaussian(), data.monitor);
  const Vector alphas = Vector::Constant(8, data.y.norm());
  const Matrix residuals = data.y.replicate(1, 8);
  const Check check(data.lasso, working_set, residuals, alphas, 8, 64);
  for (auto _ : state) benchmark::DoNotOptimize(Check::run({&check, 1}));
  report_arithmetic<float>(state, 8 * data.flops_per_pass());
}

void logistic_path(benchmark::State& state) {
  Data data(state);
  const Vector labels = (data.y.head(data.n).array() > 0).cast<double>();
  const Binomial family(labels, Vector::Constant(data.n, 1 / std::sqrt(data.n)), true);
  for (auto _ : state) benchmark::DoNotOptimize(data.solve(family));
}

void cox_path(benchmark::State& state) {
  Data data(state);
  const Cox family(data.y.head(data.n), Vector::Ones(data.n), Indices(data.n),
                   Vector::Constant(data.n, 1 / std::sqrt(data.n)));
  for (auto _ : state) benchmark::DoNotOptimize(data.solve(family));
}

// Removes every direction in turn, which reads each row once.
void greedy_downdate(benchmark::State& state) {
  const RowMatrix downdates = RowMatrix::Random(state.range(0), state.range(1)).cwiseAbs2();
  MaxObjective objective(downdates.colwise().sum().transpose(), downdates);
  for (auto _ : state) {
    for (Index k = 0; k < downdates.rows(); ++k) objective.remove(k);
    benchmark::DoNotOptimize(objective);
  }
  const Index bytes = sizeof(double) * downdates.size();
  report_bandwidth(state, bytes, bytes);
}

// The same, with an upper set of the usual size.
void span_check(benchmark::State& state) {
  const Index n = state.range(0), size = n / std::log(n);
  SpanCheck check(RowMatrix::Random(n, size), false);
  for (auto _ : state) {
    for (Index k = 0; k < n; ++k) benchmark::DoNotOptimize(check.remove(k));
  }
  const Index bytes = sizeof(double) * n * size;
  report_bandwidth(state, bytes, bytes);
}

// Counts one residual for each model.
void scorer(benchmark::State& state) {
  Data data(state);
  const Path path = data.solve(data.gaussian());
  for (auto _ : state) {
    benchmark::DoNotOptimize(score_path(data.design, data.gaussian(), path, true, 0, data.monitor));
  }
  report_arithmetic<double>(state, 2.0 * data.n * path.indices.size());
}

// Counts one product with X for each node.
void nodewise(benchmark::State& state) {
  Data data(state);
  const Indices nodes = first(4 * kNodesPerTask);
  const double level = std::sqrt(2 * std::log(data.p) / data.n);
  for (auto _ : state) {
    benchmark::DoNotOptimize(
        nodewise_mse(data.design, nodes, data.factors, level, 1, data.monitor));
  }
  report_arithmetic<float>(state, nodes.size() * data.flops_per_pass());
}

// One step of a chain: drop a member, weigh every column, and put the member back. Counts two
// readings of each member's correlations.
void sampler_step(benchmark::State& state) {
  Data data(state);
  Noise noise(data.design, data.textbook_noise());
  Columns columns(noise, {}, data.monitor);
  constexpr double kRidge = 0.01;
  Span model(columns.slots()), plain(columns.slots());
  for (const Index term : first(kSignals)) {
    model.add(columns.get({}, term), kRidge);
    plain.add(columns.get({}, term), Prior::kDilutionRidge);
  }
  const PerSlot prior_weights = PerSlot::Ones(columns.slots());
  Additions additions(columns, noise.dof());
  additions.set_problem(columns.response_correlations({}), 0, prior_weights);
  for (auto _ : state) {
    const Member member = model.members().front();
    model.remove(member->index);
    plain.remove(member->index);
    additions.weigh(model, plain, {{{kRidge, 0}, {kRidge, 0}}});
    model.add(member, kRidge);
    plain.add(member, Prior::kDilutionRidge);
  }
  const Index bytes = sizeof(float) * data.p * kSignals;
  report_bandwidth(state, 2 * bytes, bytes);
}

void shapes(benchmark::internal::Benchmark* kernel) {
  kernel->Args({100, 1000})->Args({90, 47292})->Unit(benchmark::kMicrosecond);
}

BENCHMARK(path_solver)->Apply(shapes);
BENCHMARK(logistic_path)->Apply(shapes);
BENCHMARK(cox_path)->Apply(shapes);
BENCHMARK(batched_check)->Apply(shapes);
BENCHMARK(greedy_downdate)->Apply(shapes);
BENCHMARK(span_check)->Apply(shapes);
BENCHMARK(scorer)->Apply(shapes);
BENCHMARK(nodewise)->Apply(shapes);
BENCHMARK(sampler_step)->Apply(shapes);

}  // namespace
}  // namespace corrsel::micro
