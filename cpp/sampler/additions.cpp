#include "sampler/additions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace corrsel {
namespace {

// Differences of float32 numbers are not trusted below this fraction of their terms.
constexpr float kResolution = 1e-6f;
constexpr float kLowestPivot = 1e-5f;
// An entry whose fit is this far below the best, in log likelihood, gets no weight. That spares the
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
    : response_correlations_(columns.response_correlations()),
      dof_(dof),
      rss_(2 * columns.padded_size()),
      weights_(rss_.size()) {}

void Additions::weigh(Support& support, const PerColumn& prior_weights, double log_odds) {
  using enum Slab::Signs;
  const Slab& slab = support.slab();
  const Support::Fit fit = support.fit();
  const Index columns = prior_weights.size(), sign_count = slab.signs == kFree ? 2 : 1;
  entries_ = sign_count * columns;
  if (slab.signs == kNone) score<kNone>(support, fit, prior_weights);
  if (slab.signs == kFree) score<kFree>(support, fit, prior_weights);
  if (slab.signs == kAligned) score<kAligned>(support, fit, prior_weights);
  for (const Member& member : support.members()) {
    for (Index i = member->index; i < entries_; i += columns) rss_[i] = 1, weights_[i] = 0;
  }

  const float lowest_rss = rss_.head(entries_).minCoeff();
  raise_to_weights(lowest_rss);
  any_weight_ = block_sums_.cast<double>().sum();
  const double log_fit = dof_ * std::log(lowest_rss / std::max(fit.total_rss(), kEpsilon)) / 2;
  none_weight_ = sign_count * std::exp(std::min(log_fit - log_odds, 600.0)) /
                 std::sqrt(slab.ridge * fit.magnitude_pivot);
}

// Sets each entry's residual sum of squares, and its weight apart from that: the prior's, over the
// square root of the factor by which the determinant grows.
template <Slab::Signs kSigns>
void Additions::score(const Support& support, const Support::Fit& fit,
                      const PerColumn& prior_weights) {
  const Eigen::VectorXf coefficients = fit.coefficients.cast<float>();
  const Eigen::VectorXf solved_signs = fit.solved_signs.cast<float>();
  const float ridge = support.slab().ridge, rss = fit.rss, product = fit.magnitude_product;
  const float magnitude_pivot = fit.magnitude_pivot + 1 / support.slab().ridge;
  const Index columns = prior_weights.size();
  for (Index first = 0; first < columns; first += kBlockSize) {
    Block residual = block_at(response_correlations_, first), implied_sign = Block::Zero();
    for (Index i = 0; i < coefficients.size(); ++i) {
      const Block correlations = block_at(support.members()[i]->correlations, first);
      residual -= coefficients[i] * correlations;
      if constexpr (kSigns != Slab::Signs::kNone) implied_sign += solved_signs[i] * correlations;
    }
    const auto store = [&](Index entry, const Block& explained, const Block& determinant) {
      const Block root = determinant.rsqrt();
      block_at(rss_, entry) = (rss - explained * root * root).max(kResolution * rss);
      block_at(weights_, entry) = root * block_at(prior_weights, first);
    };
    const Block pivot = (block_at(support.unexplained(), first) + ridge).max(kLowestPivot);
    if constexpr (kSigns == Slab::Signs::kNone) {
      store(first, residual.square(), pivot);
    } else {
      // The new coefficient and the magnitude are eliminated together, as a 2 x 2 system.
      const Block squares = magnitude_pivot * residual.square() + product * product * pivot;
      const Block diagonal = magnitude_pivot * pivot;
      const auto store_signed = [&](Index entry, const Block& cross) {
        store(entry, squares + 2 * product * cross * residual,
              (diagonal - cross.square()).max(kResolution * diagonal));
      };
      store_signed(first, 1 - implied_sign);
      if constexpr (kSigns == Slab::Signs::kFree) store_signed(columns + first, -1 - implied_sign);
    }
  }
}

// Multiplies each weight by the likelihood, relative to the best.
void Additions::raise_to_weights(float lowest_rss) {
  const float lowest_ratio = std::exp(-2 * kNegligible / std::max<Index>(dof_, 2));
  block_sums_.setZero(entries_ / kBlockSize);
  for (Index first = 0; first < entries_; first += kBlockSize) {
    if (lowest_rss < lowest_ratio * block_at(rss_, first).minCoeff()) continue;
    const Block ratios = (lowest_rss * block_at(rss_, first).inverse()).max(lowest_ratio);
    const Block weights = block_at(weights_, first) * half_power(ratios, dof_);
    block_at(weights_, first) = weights;
    block_sums_[first / kBlockSize] = weights.sum();
  }
}

std::optional<Additions::Choice> Additions::draw(Random& random) const {
  double position = random.uniform() * (any_weight_ + none_weight_);
  if (!(position < any_weight_)) return std::nullopt;
  const Index first = kBlockSize * locate(block_sums_, position);
  const Index entry = first + locate(block_at(weights_, first), position);
  const Index columns = response_correlations_.size();
  return Choice{entry % columns, entry < columns ? 1.0 : -1.0};
}

void Additions::add_probabilities_to(PerColumn& sums) const {
  const double total = any_weight_ + none_weight_;
  const float scale = 1 / total;
  for (Index first = 0; first < entries_; first += kBlockSize) {
    if (!(block_sums_[first / kBlockSize] > 1e-12 * total)) continue;
    const Index column = first < sums.size() ? first : first - sums.size();
    block_at(sums, column) += scale * block_at(weights_, first);
  }
}

}  // namespace corrsel
