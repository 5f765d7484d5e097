#pragma once

#include "common/parallel.hpp"
#include "common/random.hpp"
#include "common/types.hpp"
#include "model/evidence.hpp"
#include "sampler/additions.hpp"
#include "sampler/columns.hpp"
#include "sampler/leap.hpp"
#include "sampler/proposals.hpp"
#include "sampler/span.hpp"

namespace corrsel {

// One sample, in the units of the design's columns and of the entry's response.
struct Draw {
  State state;
  Vector mean, coefficients;  // the terms' posterior mean given the state, and a draw around it
  double sigma;
  double response_gain, curvature;  // as Evidence has them
};

// What some sweeps found.
struct Tally {
  Vector probabilities;  // by slot, summed over sweeps
  std::vector<Draw> draws;
};

// A Markov chain over the terms, their widths, the noise and the profile.
class Chain {
 public:
  Chain(const Target& target, State start, Random random);

  const State& state() const { return state_; }
  void set_leaps(std::vector<Leap> leaps) { leaps_ = std::move(leaps); }
  Tally sample(Index sweeps, Monitor& monitor);

 private:
  bool leap();
  void redraw_whitening(Evidence& evidence);
  Draw redraw_given_terms();
  void redraw_widths(Evidence evidence, const Vector& coefficients, double sigma);
  void load_columns();
  void load_terms();
  void redraw_term();
  bool add(const Term& term);
  void add_plain(const Term& term);
  void remove_plain(const Term& term);
  double log_posterior(const State& state) const;

  const Target& target_;
  Random random_;
  State state_;
  std::vector<Leap> leaps_;
  Span model_, plain_;        // the terms whitened; the columns as they are
  PerSlot prior_weights_;     // of the profile
  Additions additions_;       // for a Gaussian y
  Proposals proposals_;       // for a family
  PerSlot probability_sums_;  // over steps
};

}  // namespace corrsel
