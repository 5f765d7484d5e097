#include "sampler/chain.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace corrsel {
namespace {

Indices indices_of(const Members& members) {
  Indices indices;
  for (const Member& member : members) indices.push_back(member->index);
  return indices;
}

// A support's joint log probabilities with every slab and with every emphasis.
struct Assessment {
  Assessment(const Target& target, const Members& members)
      : evidence(members),
        slabs(evidence.log_joint(target.slabs, target.dof)),
        emphases(target.prior.log_joint(members)) {}

  Evidence evidence;
  Vector slabs, emphases;
};

}  // namespace

Tally::Tally(const Target& target)
    : probabilities(Vector::Zero(target.columns.size())),
      coefficients(probabilities),
      emphases(Vector::Zero(target.prior.profiles() + 1)) {}

Tally& Tally::operator+=(const Tally& other) {
  probabilities += other.probabilities;
  coefficients += other.coefficients;
  emphases += other.emphases;
  supports.insert(supports.end(), other.supports.begin(), other.supports.end());
  return *this;
}

Chain::Chain(const Target& target, const Indices& start, Random random)
    : target_(target),
      random_(random),
      support_(target.columns),
      prior_weights_(PerColumn::Zero(target.columns.padded_size())),
      additions_(target.columns, target.dof),
      probability_sums_(prior_weights_) {
  support_.assign(target.columns.get(start), Vector::Ones(std::ssize(start)), target.slabs[slab_]);
}

void Chain::explore(Index profile, Index sweeps, Monitor& monitor) {
  const Archive empty;
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    redraw_priors(empty, profile);
    redraw_members(steps_per_sweep(), monitor);
  }
}

void Chain::sample(const Archive& archive, Index sweeps, Tally& tally, Monitor& monitor) {
  // Fixed beforehand: a length that followed the support from sweep to sweep would bias the sums.
  const Index steps = steps_per_sweep();
  probability_sums_.setZero();
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    redraw_priors(archive, std::nullopt);
    redraw_members(steps, monitor);
    const Indices& indices = tally.supports.emplace_back(indices_of(support_.members()));
    tally.coefficients(indices) += support_.fit().posterior_mean();
    ++tally.emphases[emphasis_.profile];
  }
  tally.probabilities +=
      probability_sums_.head(target_.columns.size()).cast<double>().matrix() / steps;
}

// Jumps if the archive allows it, and draws the slab and the emphasis given the support. Free signs
// other than the fitted ones lie outside what an assessment covers, so they keep their slab.
void Chain::redraw_priors(const Archive& archive, std::optional<Index> fixed_profile) {
  Indices order(support_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return support_.members()[i]->index; });
  Members members;
  for (const Index i : order) members.push_back(support_.members()[i]);
  Vector signs = support_.signs()(order);

  Assessment assessment(target_, members);
  const Indices indices = indices_of(members);
  visits_[indices] = log_sum_exp(assessment.slabs) + log_sum_exp(assessment.emphases);
  if (support_.slab().signs != Slab::Signs::kFree ||
      std::abs(signs.dot(assessment.evidence.fitted_signs())) == signs.size()) {
    const Indices& landing = archive.contains(indices) ? archive.draw(random_) : indices;
    if (landing != indices) {
      members = target_.columns.get(landing);
      assessment = Assessment(target_, members);
    }
    slab_ = random_.choose(assessment.slabs);
    signs = assessment.evidence.fitted_signs();
    if (target_.slabs[slab_].signs == Slab::Signs::kAligned) signs.setOnes();
  }
  const Index choice = fixed_profile ? *fixed_profile : random_.choose(assessment.emphases);
  emphasis_ = target_.prior.emphasis(choice, members);
  target_.prior.write_weights(emphasis_, prior_weights_);
  support_.assign(members, signs, target_.slabs[slab_]);
}

void Chain::redraw_members(Index steps, Monitor& monitor) {
  for (Index step = 0; step < steps; ++step) {
    monitor.check();
    redraw_member();
  }
}

// Drops one of the k members or none, each with probability 1/(k + 1), and then adds one column or
// none from the exact conditional. One step can thus add, delete or swap.
void Chain::redraw_member() {
  const SupportPrior& prior = target_.prior;
  const Index position = random_.below(support_.size() + 1);
  const bool drops = position < support_.size();
  const bool moves =
      drops ? !emphasis_.anchor || support_.members()[position]->index != emphasis_.anchor->index
            : support_.size() < prior.max_size();
  if (moves && drops) support_.remove(position);
  for (const Member& member : support_.members()) ++probability_sums_[member->index];
  if (!moves) return;

  const Index size = support_.size();
  // The last term is the odds that the larger support, against this one, would have led here.
  const double log_odds = prior.log_constant(emphasis_, size + 1) -
                          prior.log_constant(emphasis_, size) + std::log((size + 1.0) / (size + 2));
  additions_.weigh(support_, prior_weights_, log_odds);
  additions_.add_probabilities_to(probability_sums_);
  if (const auto choice = additions_.draw(random_)) {
    support_.add(target_.columns.get(choice->column), choice->sign);
  }
}

Index Chain::steps_per_sweep() const { return std::max<Index>(support_.size(), 10); }

}  // namespace corrsel
