#include "sampler/leap.hpp"

#include <algorithm>
#include <iterator>

namespace corrsel {

Leap::Leap(const State& first, const State& second) : entries_{first.entry, second.entry} {
  std::array<Indices, 2> terms{first.indices(), second.indices()};
  for (Indices& side : terms) std::ranges::sort(side);
  for (const int side : {0, 1}) {
    std::ranges::set_difference(terms[side], terms[1 - side], std::back_inserter(own_terms_[side]));
  }
}

std::optional<State> Leap::from(State state, const Prior& prior, Random& random) const {
  std::array<std::size_t, 2> held;
  for (const int side : {0, 1}) {
    held[side] = std::erase_if(state.terms, [&](const Term& term) {
      return std::ranges::binary_search(own_terms_[side], term.index);
    });
  }
  const auto is_on = [&](int side) {
    return held[side] == own_terms_[side].size() && !held[1 - side];
  };
  if (!is_on(0) && !is_on(1)) return std::nullopt;
  for (const Index term : own_terms_[is_on(0) ? 1 : 0]) {
    state.terms.push_back({term, prior.draw_width(state.shared_widths[prior.kind(term)], random)});
  }
  for (int part = 0; part < kParts; ++part) {
    const Index first = entries_[0][part], second = entries_[1][part];
    Index& option = state.entry[part];
    option = option == first ? second : option == second ? first : option;
  }
  return state;
}

}  // namespace corrsel
