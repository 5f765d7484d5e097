// Products with a set of columns that are scattered in memory. `column(i)` gives a pointer to the
// i-th. Every vector is aligned and has a padded length. Four columns share each load of the other
// operand, which also hides the latency of the additions.
#pragma once

#include "common/types.hpp"

namespace corrsel {

template <class Scalar>
auto pack_at(const Scalar* data) {
  return Eigen::Map<const Pack<Scalar>, Eigen::AlignedMax>(data);
}

template <class Scalar>
auto pack_at(Scalar* data) {
  return Eigen::Map<Pack<Scalar>, Eigen::AlignedMax>(data);
}

// out[i] = column(i)'vector
template <class Columns>
void dot_columns(const Columns& column, Index count, Index length, const double* vector,
                 double* out) {
  for (Index i = 0; i < count; i += 4) {
    const Index last = count - 1;  // a short final group repeats its last column
    const Index j = std::min(i + 1, last), k = std::min(i + 2, last), l = std::min(i + 3, last);
    const double *a = column(i), *b = column(j), *c = column(k), *d = column(l);
    Pack<double> sum_a = Pack<double>::Zero(), sum_b = sum_a, sum_c = sum_a, sum_d = sum_a;
    for (Index row = 0; row < length; row += kPackSize<double>) {
      const Pack<double> values = pack_at(vector + row);
      sum_a += pack_at(a + row) * values;
      sum_b += pack_at(b + row) * values;
      sum_c += pack_at(c + row) * values;
      sum_d += pack_at(d + row) * values;
    }
    out[i] = sum_a.sum(), out[j] = sum_b.sum(), out[k] = sum_c.sum(), out[l] = sum_d.sum();
  }
}

// vector += the sum of weight(i) * column(i)
template <class Columns, class Weights>
void add_columns(const Columns& column, const Weights& weight, Index count, Index length,
                 double* vector) {
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    const double *a = column(i), *b = column(i + 1), *c = column(i + 2), *d = column(i + 3);
    const double wa = weight(i), wb = weight(i + 1), wc = weight(i + 2), wd = weight(i + 3);
    for (Index row = 0; row < length; row += kPackSize<double>) {
      pack_at(vector + row) = pack_at(vector + row) + wa * pack_at(a + row) +
                              wb * pack_at(b + row) + wc * pack_at(c + row) + wd * pack_at(d + row);
    }
  }
  for (; i < count; ++i) {
    const double* a = column(i);
    const double wa = weight(i);
    for (Index row = 0; row < length; row += kPackSize<double>) {
      pack_at(vector + row) += wa * pack_at(a + row);
    }
  }
}

}  // namespace corrsel
