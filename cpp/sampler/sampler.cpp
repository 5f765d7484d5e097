#include "sampler/sampler.hpp"

#include <bit>
#include <utility>

namespace corrsel {
namespace {

constexpr Index kExploringSweeps = 10;

Archive explore(const Target& target, const std::vector<Indices>& starts, const Schedule& schedule,
                Monitor& monitor) {
  const Index profiles = target.prior.profiles();
  std::vector<Visits> visits(starts.size() * profiles);
  parallel_for(std::ssize(visits), schedule.threads, monitor, [&](Index i) {
    Chain chain(target, starts[i / profiles], Random(schedule.seed, kChains + i));
    chain.explore(i % profiles, kExploringSweeps, monitor);
    visits[i] = chain.take_visits();
  });
  Archive archive;
  for (const Visits& some : visits) archive.add(some);
  return archive;
}

// A chain's sums. Whenever the run has doubled the older part is forgotten, so the burn-in grows
// with the run and stays between a quarter and a half of it.
struct Window {
  Tally older, newer;

  double sweeps() const { return older.supports.size() + newer.supports.size(); }
  Vector probabilities() const { return (older.probabilities + newer.probabilities) / sweeps(); }
};

// A few chains can agree by luck, so no error is put below that of independent sweeps.
Vector standard_errors(const std::vector<Window>& windows) {
  Matrix estimates(windows[0].newer.probabilities.size(), kChains);
  for (Index i = 0; i < kChains; ++i) estimates.col(i) = windows[i].probabilities();
  const Vector means = estimates.rowwise().mean();
  const Vector between = (estimates.colwise() - means).rowwise().squaredNorm() / (kChains - 1);
  const Vector independent = means.array() * (1 - means.array()) / windows[0].sweeps();
  return (between.cwiseMax(independent) / kChains).cwiseSqrt();
}

}  // namespace

Posterior sample_posterior(const Target& target, const std::vector<Indices>& starts,
                           const Schedule& schedule, Monitor& monitor) {
  Archive archive = explore(target, starts, schedule, monitor);
  std::vector<Chain> chains;
  for (Index i = 0; i < kChains; ++i) {
    Random random(schedule.seed, i);
    const Indices& start = archive.draw(random);
    chains.emplace_back(target, start, random);
  }

  Posterior posterior{Tally(target), {}, 0};
  std::vector<Window> windows(kChains, {Tally(target), Tally(target)});
  for (const double tolerance : schedule.tolerances) {
    const bool has_doubled = std::has_single_bit(static_cast<std::size_t>(posterior.rounds++));
    parallel_for(kChains, schedule.threads, monitor, [&](Index i) {
      if (has_doubled) windows[i].older = std::exchange(windows[i].newer, Tally(target));
      chains[i].sample(archive, kSweepsPerRound, windows[i].newer, monitor);
    });
    for (Chain& chain : chains) archive.add(chain.take_visits());
    posterior.standard_errors = standard_errors(windows);
    if (posterior.standard_errors.maxCoeff() <= tolerance) break;
  }
  for (const Window& window : windows) (posterior.tally += window.older) += window.newer;
  return posterior;
}

}  // namespace corrsel
