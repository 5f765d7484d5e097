#include "sampler/sampler.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "model/climb.hpp"

namespace corrsel {
namespace {

constexpr Index kExploringSweeps = 10;

// A chain, the modes that it knows of, and what it has found in each round.
class Run {
 public:
  Run(const Target& target, const Leads& leads, const Schedule& schedule, Index number,
      Monitor& monitor)
      : target_(target), leads_(leads) {
    const Index starts = std::ssize(leads.starts);
    for (Index i = 0; i < starts; ++i) {
      Chain scout(target, leads.starts[i], Random(schedule.seed, kChains + number * starts + i));
      scout.sample(kExploringSweeps, monitor);
      note_mode(scout.state(), monitor);
    }
    chain_.emplace(target, modes_.front().state, Random(schedule.seed, number));
  }

  void advance(Monitor& monitor) {
    chain_->set_leaps(leaps());
    rounds_.push_back(chain_->sample(kSweepsPerRound, monitor));
    note_mode(chain_->state(), monitor);
  }

  // The first quarter is the burn-in.
  std::span<Tally> kept() { return std::span(rounds_).subspan(rounds_.size() / 4); }

  // By term.
  Vector probabilities() {
    Vector sums = Vector::Zero(target_.columns.slots()),
           means = Vector::Zero(target_.noise.terms());
    for (const Tally& round : kept()) sums += round.probabilities;
    for (Index slot = 0; slot < sums.size(); ++slot) {
      if (const Index term = target_.columns.term_at(slot); term >= 0) means[term] = sums[slot];
    }
    return means / (kept().size() * kSweepsPerRound);
  }

 private:
  void note_mode(const State& state, Monitor& monitor) {
    Summit summit = climb(target_.noise, target_.prior, state, {true, false}, monitor);
    const auto is_same = [&](const Summit& mode) {
      return mode.state.indices() == summit.state.indices();
    };
    if (std::ranges::any_of(modes_, is_same)) return;
    modes_.push_back(std::move(summit));
    std::ranges::stable_sort(modes_, std::greater(), &Summit::log_posterior);
  }

  // Between the best mode and each of the others.
  std::vector<Leap> leaps() const {
    std::vector<Leap> leaps;
    for (const State& pair : leads_.pairs) leaps.emplace_back(State(), pair);
    for (std::size_t i = 1; i < modes_.size(); ++i) {
      leaps.emplace_back(modes_[0].state, modes_[i].state);
    }
    return leaps;
  }

  const Target& target_;
  const Leads& leads_;
  std::vector<Summit> modes_;  // the best first
  std::optional<Chain> chain_;
  std::vector<Tally> rounds_;
};

using Runs = std::vector<std::optional<Run>>;

// A few chains can agree by luck, so no error is put below that of independent sweeps.
void estimate(Runs& runs, Posterior& posterior) {
  std::vector<Vector> estimates;
  for (std::optional<Run>& run : runs) estimates.push_back(run->probabilities());
  Eigen::ArrayXd means = Eigen::ArrayXd::Zero(estimates[0].size()), between = means;
  for (const Vector& each : estimates) means += each.array() / kChains;
  for (const Vector& each : estimates) between += (each.array() - means).square() / (kChains - 1);
  means = means.min(1.0);
  const double sweeps = runs[0]->kept().size() * kSweepsPerRound;
  posterior.probabilities = means;
  posterior.standard_errors = (between.max(means * (1 - means) / sweeps) / kChains).sqrt();
}

}  // namespace

Posterior sample_posterior(const Target& target, const Leads& leads, const Schedule& schedule,
                           Monitor& monitor) {
  Runs runs(kChains);
  parallel_for(kChains, schedule.threads, monitor,
               [&](Index i) { runs[i].emplace(target, leads, schedule, i, monitor); });
  Posterior posterior{{}, {}, {}, 0};
  for (const double tolerance : schedule.tolerances) {
    parallel_for(kChains, schedule.threads, monitor, [&](Index i) { runs[i]->advance(monitor); });
    ++posterior.rounds;
    estimate(runs, posterior);
    if (posterior.standard_errors.head(target.noise.design().cols()).maxCoeff() <= tolerance) break;
  }
  for (std::optional<Run>& run : runs) {
    for (Tally& round : run->kept()) {
      std::ranges::move(round.draws, std::back_inserter(posterior.draws));
    }
  }
  return posterior;
}

}  // namespace corrsel
