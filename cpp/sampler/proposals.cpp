#include "sampler/proposals.hpp"

#include <cmath>
#include <cstdint>

#include "model/evidence.hpp"

namespace corrsel {
namespace {

// Leaders are taken in turn while the next seems to have this share of all the weight. The
// first has a lower bar, as it also sets the scale of the others.
constexpr Index kMostLeaders = 4;
constexpr double kFirstShare = 0.03, kLeadingShare = 0.2;
// How far a likelihood ratio is presumed to differ from its score statistic, at most.
constexpr double kMostStretch = 2;
constexpr Index kScoreBytes = 16 << 20, kRememberedFits = 1 << 14;

// Steele, Lea and Flood's (2014) SplitMix.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// The same for the terms in any order.
Index fingerprint(const Noise& noise, const State& state) {
  std::uint64_t sum = scramble(~noise.key(state.entry));
  for (const Term& term : state.terms) sum += scramble(scramble(term.index + 1) + term.width);
  return static_cast<Index>(sum);
}

}  // namespace

Proposals::Proposals(const Target& target)
    : target_(target),
      scores_(kScoreBytes / sizeof(float) / target.columns.slots() + 1),
      log_joints_(kRememberedFits) {}

std::optional<Index> Proposals::redraw(const Vacancy& vacancy, Random& random, PerSlot& sums) {
  const auto scores = scores_of(vacancy.state);
  approximate(vacancy, *scores);

  // Position 0 is for adding none. The best leader shows how far a large score falls short.
  Indices leaders{-1};
  Vector logs = Vector::Zero(1);
  double others = 0, total = 0;
  while (true) {
    const float best = log_odds_.maxCoeff(), top = std::max<float>(best, logs.maxCoeff());
    // The last 1e-26 makes the lowest exactly 0, and keeps slow subnormal numbers out.
    weights_ = ((log_odds_ - top).max(-60.0f).exp() - 1e-26f).max(0.0f);
    others = weights_.sum(), total = others + std::exp(log_sum_exp(logs) - top);
    const double share = leaders.size() == 1 ? kFirstShare : kLeadingShare;
    if (std::ssize(leaders) > kMostLeaders || !(std::exp(best - top) > share * total)) break;
    const Index slot = std::ranges::find(log_odds_, best) - log_odds_.begin();
    const double exact = exact_log_odds(vacancy, *scores, slot);
    const double stretch = (exact - log_priors_[slot]) / std::max(gains_[slot], 1.0f);
    log_priors_[slot] = log_odds_[slot] = -kInfinity;
    if (exact > logs.maxCoeff()) {
      log_odds_ = log_priors_ + std::clamp(stretch, 1 / kMostStretch, kMostStretch) * gains_;
    }
    leaders.push_back(slot);
    logs.conservativeResize(std::ssize(leaders));
    logs.tail<1>()[0] = exact;
  }

  const auto leads = [&](Index slot) { return std::ranges::count(leaders, slot) > 0; };
  const auto log_excess = [&](Index slot) {
    return leads(slot) ? 0 : exact_log_odds(vacancy, *scores, slot) - log_odds_[slot];
  };
  double position = random.uniform() * total;
  const Index held = vacancy.dropped.value_or(-1);
  Index slot = position < others ? locate(weights_, position) : -1;
  if (slot != held && !random.accepts(log_excess(slot) - log_excess(held))) slot = held;
  if (!leads(slot)) return ++sums[slot], slot;

  // Among the leaders the draw is exact.
  const Vector chances = (logs.array() - log_sum_exp(logs)).exp();
  for (Index i = 1; i < chances.size(); ++i) sums[leaders[i]] += chances[i];
  slot = leaders[random.choose(logs)];
  return slot < 0 ? std::nullopt : std::optional(slot);
}

Cache<Proposals::Scores>::Handle Proposals::scores_of(const State& state) {
  return scores_.get(fingerprint(target_.noise, state), [&] {
    const Evidence evidence(target_.noise, target_.prior, state);
    const PerSlot products = target_.columns.correlate(state.entry, evidence.whitened_residual(0));
    // The part of a term that related rows could take over keeps its curvature.
    const double own = target_.noise.whitening(state.entry).pulled_response.squaredNorm();
    Scores scores{state, evidence.log_joints()[0], 1 - own * (1 - evidence.curvature()),
                  products.square() * target_.noise.dof()};
    evidence.keep_starts(scores.state);
    return scores;
  });
}

void Proposals::approximate(const Vacancy& vacancy, const Scores& scores) {
  const Index slots = target_.columns.slots(), first_row = target_.columns.first_row_slot();
  log_priors_.resize(slots), gains_.resize(slots);
  for (const Kind kind : {kColumn, kRow}) {
    const auto part =
        Eigen::seqN(kind == kRow ? first_row : 0, kind == kRow ? slots - first_row : first_row);
    const float ridge = vacancy.offers[kind].ridge;
    const PerSlot pivots = scores.curvature * vacancy.model.unexplained()(part).max(0.0f) + ridge;
    PerSlot squares = ridge / pivots * vacancy.prior_weights(part).square();
    if (kind == kColumn)
      squares *= vacancy.plain.unexplained()(part).max(0.0f) + Prior::kDilutionRidge;
    log_priors_(part) = squares.log() / 2 + vacancy.offers[kind].log_odds;
    gains_(part) = scores.squares(part) / pivots / 2;
  }
  for (const Member& member : vacancy.model.members()) log_priors_[member->slot] = -kInfinity;
  log_odds_ = log_priors_ + gains_;
}

double Proposals::exact_log_odds(const Vacancy& vacancy, const Scores& scores, Index slot) {
  const Kind kind = kind_at(slot);
  State larger = scores.state;
  larger.terms.push_back({target_.columns.term_at(slot), vacancy.widths[kind]});
  const double log_joint = *log_joints_.get(fingerprint(target_.noise, larger), [&] {
    return Evidence(target_.noise, target_.prior, larger).log_joints()[0];
  });
  constexpr double kRidge = Prior::kDilutionRidge;
  const double pivot = (std::max(vacancy.plain.unexplained()[slot], 0.0f) + kRidge) / (1 + kRidge);
  return log_joint - scores.log_joint + vacancy.offers[kind].log_odds +
         std::log(vacancy.prior_weights[slot]) + (kind == kColumn ? std::log(pivot) / 2 : 0);
}

}  // namespace corrsel
