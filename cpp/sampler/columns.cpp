#include "sampler/columns.hpp"

#include <algorithm>
#include <numeric>

#include "model/evidence.hpp"

namespace corrsel {
namespace {

// The cache may take as much memory as the float32 panels, and this much on smaller data.
constexpr Index kSmallCacheBytes = 128 << 20;
constexpr Index kTermsPerProduct = 256;

Indices lay_out(const Design& design, const Indices& rows) {
  Indices terms(design.cols());
  std::iota(terms.begin(), terms.end(), 0);
  terms.resize(round_up(design.cols(), kBlockSize), -1);
  for (const Index row : rows) terms.push_back(design.cols() + row);
  terms.resize(round_up(terms.size(), kBlockSize), -1);
  return terms;
}

Index capacity(Index slots, Index rows) {
  const Index bytes = sizeof(float) * slots + 2 * sizeof(double) * rows;
  return std::max<Index>(kSmallCacheBytes, sizeof(float) * slots * rows) / bytes + 1;
}

}  // namespace

Columns::Columns(Noise& noise, const Indices& rows, Monitor& monitor)
    : noise_(noise),
      monitor_(monitor),
      terms_(lay_out(noise.design(), rows)),
      members_(capacity(slots(), noise.design().rows())) {}

Index Columns::slot_of(Index term) const {
  if (!noise_.is_row(term)) return term;
  return std::find(terms_.begin() + first_row_slot(), terms_.end(), term) - terms_.begin();
}

Member Columns::get(const Entry& entry, Index term) {
  return members_.get(noise_.key(entry) * noise_.terms() + term, [&] {
    const Whitening& whitening = noise_.whitening(entry);
    Column column{term, slot_of(term), noise_.whiten(whitening, {term}), {}, {}};
    const double norm = column.values.norm();
    column.values *= norm > kLeastNorm ? 1 / norm : 0;
    column.response_correlations = whitening.responses.transpose() * column.values;
    column.correlations = correlate(entry, column.values);
    return column;
  });
}

Cache<PerSlot>::Handle Columns::response_correlations(const Entry& entry) {
  return responses_.get(noise_.key(entry) * noise_.count(kScale) + entry[kScale], [&] {
    return correlate(entry, noise_.whitening(entry).responses.col(entry[kScale]));
  });
}

PerSlot Columns::correlate(const Entry& entry, const Vector& whitened) {
  const Design& design = noise_.design();
  const Panels::Vectors pulled = noise_.pull_back(noise_.whitening(entry), whitened).cast<float>();
  PerSlot products = PerSlot::Zero(slots());
  products.head(design.cols()) = design.panels().products(pulled).topRows(design.cols());
  for (Index slot = first_row_slot(); slot < slots() && terms_[slot] >= 0; ++slot) {
    products[slot] = pulled(terms_[slot] - design.cols(), 0);
  }
  Entry shared = entry;
  shared[kBackground] = entry[kBackground] > 0;
  const std::lock_guard lock(norms_mutex_);
  const auto inverses =
      inverse_norms_.get(noise_.key(shared), [&] { return inverse_norms(entry); });
  return products * inverses->col(entry[kBackground]);
}

// Of the panels' unit columns, and the rows' indicators. Laid out as Noise::norms are.
Eigen::ArrayXXf Columns::inverse_norms(const Entry& entry) {
  Eigen::ArrayXXf inverses =
      Eigen::ArrayXXf::Zero(slots(), entry[kBackground] > 0 ? noise_.count(kBackground) : 1);
  for (Index first = 0; first < slots(); first += kTermsPerProduct) {
    monitor_.check();
    Indices terms, places;
    for (Index slot = first; slot < std::min(first + kTermsPerProduct, slots()); ++slot) {
      if (terms_[slot] >= 0) terms.push_back(terms_[slot]), places.push_back(slot);
    }
    const Eigen::ArrayXXd norms = noise_.norms(entry, terms);
    for (Index i = 0; i < std::ssize(terms); ++i) {
      const double before = noise_.is_row(terms[i]) ? 1 : noise_.design().norms()[terms[i]];
      inverses.row(places[i]) =
          (norms.row(i) > kLeastNorm).select(before / norms.row(i), 0).cast<float>();
    }
  }
  return inverses;
}

}  // namespace corrsel
