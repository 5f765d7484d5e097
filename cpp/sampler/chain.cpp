#include "sampler/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace corrsel {
namespace {

// In a sweep. A family's step costs as much as the rest of a sweep, and a Gaussian one far less.
constexpr Index kLeastSteps = 10, kLeastFamilySteps = 5;
// Few apply to a given state, and those that do not cost next to nothing.
constexpr Index kLeapsPerSweep = 4;

}  // namespace

Chain::Chain(const Target& target, State start, Random random)
    : target_(target),
      random_(random),
      state_(std::move(start)),
      model_(target.columns.slots()),
      plain_(target.columns.slots()),
      prior_weights_(PerSlot::NullaryExpr(
          target.columns.slots(), [&](Index slot) { return target.columns.term_at(slot) >= 0; })),
      additions_(target.columns, target.noise.dof()),
      proposals_(target) {}

Tally Chain::sample(Index sweeps, Monitor& monitor) {
  // Fixed beforehand: a length that followed the model from sweep to sweep would bias the sums.
  const Index steps =
      std::max(std::ssize(state_.terms), target_.noise.family() ? kLeastFamilySteps : kLeastSteps);
  probability_sums_.setZero(target_.columns.slots());
  Tally tally;
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    bool is_new = sweep == 0;
    for (Index i = 0; i < std::min(kLeapsPerSweep, std::ssize(leaps_)); ++i) is_new |= leap();
    tally.draws.push_back(redraw_given_terms());
    if (is_new) load_columns();
    load_terms();
    for (Index step = 0; step < steps; ++step) {
      monitor.check();
      redraw_term();
    }
  }
  tally.probabilities = probability_sums_.cast<double>() / steps;
  return tally;
}

// Returns whether it was taken.
bool Chain::leap() {
  const Leap& leap = leaps_[random_.below(std::ssize(leaps_))];
  std::optional<State> landing = leap.from(state_, target_.prior, random_);
  if (!landing || !random_.accepts(log_posterior(*landing) - log_posterior(state_))) return false;
  state_ = *std::move(landing);
  return true;
}

// Without the prior of the widths, and with the profile summed out: it is drawn afresh next.
double Chain::log_posterior(const State& state) const {
  const Vector log_support = target_.prior.log_support(state);
  if (log_support[0] == -kInfinity) return -kInfinity;
  return Evidence(target_.noise, target_.prior, state).log_joints()[state.entry[kScale]] +
         log_sum_exp(log_support) + log_dilution(plain_correlations(target_.noise, state));
}

// Metropolis steps, with the scale summed out. Half the proposals are of a neighbouring option.
void Chain::redraw_whitening(Evidence& evidence) {
  for (const Part part : {kBackground, kGrouping, kVariance}) {
    const Index count = target_.noise.count(part);
    State trial = state_;
    Index& option = trial.entry[part];
    option = random_.below(2) ? random_.below(count) : option + 2 * random_.below(2) - 1;
    if (option < 0 || option >= count || option == state_.entry[part]) continue;
    Evidence other(target_.noise, target_.prior, trial);
    if (random_.accepts(log_sum_exp(other.log_joints()) - log_sum_exp(evidence.log_joints()))) {
      state_.entry = trial.entry;
      evidence = std::move(other);
    }
  }
}

// The profile, the noise, σ and the coefficients, and then the widths given those.
Draw Chain::redraw_given_terms() {
  state_.profile = random_.choose(target_.prior.log_support(state_));
  Evidence evidence(target_.noise, target_.prior, state_);
  redraw_whitening(evidence);
  const Index scale = state_.entry[kScale] = random_.choose(evidence.log_joints());
  const double sigma = evidence.draw_sigma(scale, random_);
  const Vector coefficients = evidence.draw(scale, sigma, random_);
  evidence.keep_starts(state_);
  Draw draw{state_,
            evidence.in_given_units(evidence.mean(scale), scale),
            evidence.in_given_units(coefficients, scale),
            sigma * evidence.response_unit(scale),
            evidence.response_gain(),
            evidence.curvature()};
  redraw_widths(std::move(evidence), coefficients, sigma);
  return draw;
}

// A family's approximation changes with the widths, which Metropolis's rule allows for.
void Chain::redraw_widths(Evidence evidence, const Vector& coefficients, double sigma) {
  State trial = state_;
  target_.prior.set_widths(trial, (coefficients / sigma).cwiseAbs2(), &random_);
  if (!evidence.is_exact()) {
    const double before = evidence.implied_log_likelihood(coefficients);
    evidence.set_widths(target_.prior, trial);
    if (!random_.accepts(evidence.implied_log_likelihood(coefficients) - before)) return;
  }
  state_ = std::move(trial);
}

void Chain::load_columns() {
  plain_.clear();
  for (const Term& term : state_.terms) add_plain(term);
}

// The noise and the widths change in most sweeps.
void Chain::load_terms() {
  const RowMatrix& profiles = target_.prior.profiles;
  prior_weights_.head(profiles.cols()) = profiles.row(state_.profile).cast<float>();
  additions_.set_problem(target_.columns.response_correlations(state_.entry), state_.entry[kScale],
                         prior_weights_);
  model_.clear();
  for (const Term& term : std::exchange(state_.terms, {})) {
    if (!add(term)) remove_plain(term);
  }
}

// Drops one of the k terms or none, each with probability 1/(k + 1), and then adds one or none from
// the conditional. One step can thus add, delete or swap. A term of the dropped one's kind
// takes over its width; any other gets one from the prior.
void Chain::redraw_term() {
  const Prior& prior = target_.prior;
  std::array<Index, kKinds> widths;
  for (const Kind kind : {kColumn, kRow}) {
    widths[kind] = prior.draw_width(state_.shared_widths[kind], random_);
  }
  std::optional<Index> slot;
  if (const Index position = random_.below(model_.size() + 1); position < model_.size()) {
    const Term dropped = state_.terms[position];
    widths[prior.kind(dropped.index)] = dropped.width;
    slot = model_.members()[position]->slot;
    state_.terms.erase(state_.terms.begin() + position);
    model_.remove(dropped.index);
    remove_plain(dropped);
  }
  for (const Member& member : model_.members()) ++probability_sums_[member->slot];

  // The odds that the larger model, against this one, would have led here.
  const double log_return = std::log((model_.size() + 1.0) / (model_.size() + 2));
  const auto offer = [&](Kind kind, Index size) {
    return Additions::Offer{1 / prior.widths[widths[kind]],
                            prior.log_set(kind, size + 1, state_.profile) -
                                prior.log_set(kind, size, state_.profile) + log_return};
  };
  const std::array offers{offer(kColumn, plain_.size()),
                          offer(kRow, model_.size() - plain_.size())};
  if (target_.noise.family()) {
    slot = proposals_.redraw({state_, model_, plain_, prior_weights_, offers, widths, slot},
                             random_, probability_sums_);
  } else {
    additions_.weigh(model_, plain_, offers);
    additions_.add_probabilities_to(probability_sums_);
    slot = additions_.draw(random_);
  }
  if (slot) {
    const Index index = target_.columns.term_at(*slot);
    if (const Term term{index, widths[prior.kind(index)]}; add(term)) add_plain(term);
  }
}

// False for a term that the others span, which is left out.
bool Chain::add(const Term& term) {
  const Member member = target_.columns.get(state_.entry, term.index);
  if (!model_.add(member, 1 / target_.prior.widths[term.width])) return false;
  state_.terms.push_back(term);
  return true;
}

// The ridge is large enough that every column is taken in.
void Chain::add_plain(const Term& term) {
  if (target_.noise.is_row(term.index)) return;
  plain_.add(target_.columns.get({}, term.index), Prior::kDilutionRidge);
}

void Chain::remove_plain(const Term& term) {
  if (!target_.noise.is_row(term.index)) plain_.remove(term.index);
}

}  // namespace corrsel
