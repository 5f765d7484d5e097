#pragma once

#include <set>

#include "bindings/common.hpp"
#include "model/prior.hpp"

namespace corrsel::bindings {

inline void check_entry(const Noise& noise, const Entry& entry) {
  for (const Part part : {kScale, kVariance, kGrouping, kBackground}) {
    require(entry[part] >= 0 && entry[part] < noise.count(part), "an entry is out of range");
  }
}

inline void check_state(const Noise& noise, const Prior& prior, const State& state) {
  require(prior.profiles.cols() == noise.design().cols(), "need one weight a column");
  check_entry(noise, state.entry);
  const Indices terms = state.indices();
  require(all_below(terms, noise.terms()) &&
              std::set(terms.begin(), terms.end()).size() == terms.size(),
          "terms must be distinct and in range");
  require(std::isfinite(prior.log_support(state)[0]), "the prior rules out a state");
  const auto is_known = [&](Index width) { return width < prior.widths.size(); };
  require(std::ranges::all_of(state.terms, is_known, &Term::width) &&
              std::ranges::all_of(state.shared_widths, is_known) &&
              state.profile < prior.profiles.rows(),
          "a state belongs to another prior");
}

}  // namespace corrsel::bindings
