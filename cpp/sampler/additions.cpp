#include "sampler/additions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace corrsel {
namespace {

// Differences of float32 numbers are not trusted below this fraction of their terms.
constexpr float kResolution = 1e-6f;
constexpr float kLowestPivot = 1e-5f;
// The square of the rounding in a residual correlation, for coefficients of norm 1.
constexpr float kRoundingSquare = 1e-13f;
// A term whose fit is this far below the best, in log likelihood, gets no weight. That spares the
// work, and keeps slow subnormal numbers out.
constexpr double kNegligible = 40;

// base^(twice_exponent / 2) by repeated squaring, several times faster than a log and an exp.
EIGEN_ALWAYS_INLINE Block half_power(const Block& base, std::size_t twice_exponent) {
  Block power = base;
  for (std::size_t bit = std::bit_floor(twice_exponent) / 2; bit > 1; bit /= 2) {
    power *= power;
    if (twice_exponent & bit) power *= base;
  }
  if (twice_exponent == 1) return base.sqrt();
  if (twice_exponent % 2) power *= base.sqrt();
  return power;
}

}  // namespace

Additions::Additions(const Columns& columns, Index dof)
    : dof_(dof),
      first_row_slot_(columns.first_row_slot()),
      rss_(columns.slots()),
      weights_(columns.slots()) {}

void Additions::set_problem(Cache<PerSlot>::Handle response_correlations, Index scale,
                            const PerSlot& prior_weights) {
  response_correlations_ = std::move(response_correlations);
  scale_ = scale;
  prior_weights_ = &prior_weights;
}

void Additions::weigh(Span& model, const Span& plain, const std::array<Offer, kKinds>& offers) {
  Vector coefficients = Vector::NullaryExpr(
      model.size(), [&](Index i) { return model.members()[i]->response_correlations[scale_]; });
  const double rss = std::max(1 - model.solve(coefficients), kEpsilon);
  score(model, plain, coefficients.cast<float>(), rss, offers);
  for (const Member& member : model.members()) rss_[member->slot] = 1, weights_[member->slot] = 0;

  for (const Kind kind : {kColumn, kRow}) {
    odds_[kind] = std::exp(offers[kind].log_odds) * std::sqrt(offers[kind].ridge);
  }
  odds_[kColumn] /= std::sqrt(1 + Prior::kDilutionRidge);
  // A kind that is at its limit must not set the level below which the other gets no weight.
  if (odds_[kColumn] == 0) rss_.head(first_row_slot_).setOnes();
  if (odds_[kRow] == 0) rss_.tail(rss_.size() - first_row_slot_).setOnes();
  const float lowest_rss = std::min<float>(rss_.minCoeff(), rss);
  raise_to_weights(lowest_rss);
  any_weight_ = block_sums_.sum();
  none_weight_ = std::exp(dof_ * std::log(lowest_rss / static_cast<float>(rss)) / 2);
}

// Sets each slot's residual sum of squares, and its weight apart from that: the prior's, over the
// square root of its pivot.
void Additions::score(const Span& model, const Span& plain, const Eigen::VectorXf& coefficients,
                      float rss, const std::array<Offer, kKinds>& offers) {
  constexpr float kRidge = Prior::kDilutionRidge;
  // Near an exact fit, rounding over a small pivot would pass for a z-score above 1.
  const float rounding = dof_ * kRoundingSquare * coefficients.squaredNorm() / rss;
  const float lowest_pivot = std::clamp(rounding, kLowestPivot, 1.0f);
  for (Index first = 0; first < rss_.size(); first += kBlockSize) {
    Block residual = block_at(*response_correlations_, first);
    for (Index i = 0; i < coefficients.size(); ++i) {
      residual -= coefficients[i] * block_at(model.members()[i]->correlations, first);
    }
    const float ridge = offers[kind_at(first)].ridge;
    const Block root = (block_at(model.unexplained(), first) + ridge).max(lowest_pivot).rsqrt();
    block_at(rss_, first) = (rss - (residual * root).square()).max(kResolution * rss);
    Block weights = root * block_at(*prior_weights_, first);
    if (kind_at(first) == kColumn) {
      const Block pivot = (block_at(plain.unexplained(), first) + kRidge).max(kRidge);
      weights *= pivot * pivot.rsqrt();
    }
    block_at(weights_, first) = weights;
  }
}

// Multiplies each weight by the likelihood, relative to the best.
void Additions::raise_to_weights(float lowest_rss) {
  const float lowest_ratio = std::exp(-2 * kNegligible / std::max<Index>(dof_, 2));
  block_sums_.setZero(rss_.size() / kBlockSize);
  for (Index first = 0; first < rss_.size(); first += kBlockSize) {
    if (lowest_rss < lowest_ratio * block_at(rss_, first).minCoeff()) continue;
    const Block ratios = (lowest_rss * block_at(rss_, first).inverse()).max(lowest_ratio);
    const Block weights = block_at(weights_, first) * half_power(ratios, dof_);
    block_at(weights_, first) = weights;
    block_sums_[first / kBlockSize] = odds_[kind_at(first)] * weights.sum();
  }
}

std::optional<Index> Additions::draw(Random& random) const {
  double position = random.uniform() * (any_weight_ + none_weight_);
  if (!(position < any_weight_)) return std::nullopt;
  const Index first = kBlockSize * locate(block_sums_, position);
  position /= odds_[kind_at(first)];
  return first + locate(block_at(weights_, first), position);
}

void Additions::add_probabilities_to(PerSlot& sums) const {
  const double total = any_weight_ + none_weight_;
  for (Index first = 0; first < rss_.size(); first += kBlockSize) {
    if (!(block_sums_[first / kBlockSize] > 1e-12 * total)) continue;
    const float scale = odds_[kind_at(first)] / total;
    block_at(sums, first) += scale * block_at(weights_, first);
  }
}

}  // namespace corrsel
