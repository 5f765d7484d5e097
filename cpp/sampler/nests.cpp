#include "sampler/nests.hpp"

#include <algorithm>
#include <cmath>

namespace corrsel {
namespace {

constexpr double kLeastSeed = 1e-3;  // each of a thousand stand-ins for one cause has this much
// A column this probable may be another signal. So it starts a set even if an earlier one took it
// in, and joins one only as a stand-in.
constexpr double kOwnSeed = 0.05;
constexpr double kFullCover = 0.999;

// Adds, one by one, the close column that most often takes the place of all the members. Gains rest
// on the probabilities, which are far smoother than the draws. Chosen by the draws alone, a large
// set would fit them, and cover less than it claims.
class Grower {
 public:
  Grower(const Contenders& contenders, const std::vector<Indices>& holders)
      : all_(contenders),
        holders_(holders),
        is_covered_(contenders.draws.size()),
        beside_(Vector::Zero(contenders.probabilities.size())) {
    for (Index j = 0; j < beside_.size(); ++j) options_.push_back({j, 1});
  }

  Nest grow(Index seed, Monitor& monitor) {
    for (Option next{seed, 1}; next.column >= 0; next = best_option()) {
      monitor.check();
      add(next);
    }
    return std::move(nest_);
  }

 private:
  struct Option {
    Index column;
    float closeness;  // its least absolute correlation with a member
  };

  void add(const Option& added) {
    for (const Index draw : holders_[added.column]) {
      if (is_covered_[draw]) continue;
      is_covered_[draw] = true, ++covered_;
      for (const Index j : all_.draws[draw]) ++beside_[j];
    }
    for (Option& option : options_) {
      const float correlation = all_.units.col(option.column).dot(all_.units.col(added.column));
      option.closeness = std::min(option.closeness, std::abs(correlation));
    }
    std::erase_if(options_, [&](const Option& option) {
      return option.closeness < kLeastPurity || option.column == added.column;
    });
    sum_ += all_.probabilities[added.column];
    const double purity = nest_.members.empty() ? 1 : nest_.purities.back();
    nest_.members.push_back(added.column);
    // A set is no more probable than its members together, whatever the draws happen to show.
    nest_.covers.push_back(std::min(1.0 * covered_ / all_.draws.size(), sum_));
    nest_.purities.push_back(std::min<double>(purity, added.closeness));
  }

  // Its column is negative if the nest is complete, or could never be probable enough.
  Option best_option() const {
    const double cover = nest_.covers.back();
    Option best{-1, 0};
    double best_gain = 0, reach = cover;
    for (const Option& option : options_) {
      const double count = holders_[option.column].size();
      const double probability = all_.probabilities[option.column];
      const double alone = (count - beside_[option.column] + 1) / (count + 1);
      // A stand-in, unlike a partner, is at least twice as probable where the members are absent.
      if (probability >= kOwnSeed && alone * cover < 2 * (1 - alone) * (1 - cover)) continue;
      reach += probability * alone;
      if (probability * alone > best_gain) best = option, best_gain = probability * alone;
    }
    return cover < kFullCover && reach >= kLeastCover ? best : Option{-1, 0};
  }

  const Contenders& all_;
  const std::vector<Indices>& holders_;
  std::vector<Option> options_;
  std::vector<bool> is_covered_;  // by draw
  Vector beside_;                 // by column: the covered draws that hold it
  Index covered_ = 0;
  double sum_ = 0;
  Nest nest_;
};

}  // namespace

std::vector<Nest> grow_nests(const Contenders& contenders, Monitor& monitor) {
  const Vector& probabilities = contenders.probabilities;
  std::vector<Indices> holders(probabilities.size());
  for (Index draw = 0; draw < std::ssize(contenders.draws); ++draw) {
    for (const Index j : contenders.draws[draw]) holders[j].push_back(draw);
  }
  std::vector<Nest> nests;
  std::vector<bool> is_taken(probabilities.size());
  for (Index seed = 0; seed < probabilities.size() && probabilities[seed] >= kLeastSeed; ++seed) {
    if (is_taken[seed] && probabilities[seed] < kOwnSeed) continue;
    Nest nest = Grower(contenders, holders).grow(seed, monitor);
    for (const Index j : nest.members) is_taken[j] = true;
    if (nest.covers.back() >= kLeastCover) nests.push_back(std::move(nest));
  }
  return nests;
}

}  // namespace corrsel
