#include "bindings/model.hpp"

#include "bindings/family.hpp"
#include "model/climb.hpp"

namespace corrsel::bindings {
namespace {

std::unique_ptr<Noise> make_noise(const Design& design, Matrix responses, Matrix multipliers,
                                  const IndexArray& groups, Vector groupings, Matrix directions,
                                  Matrix backgrounds, std::array<Vector, kParts> log_priors,
                                  Matrix fixed, Index dof, const Family* family,
                                  double observations, double floor) {
  const Index n = design.rows();
  for (const Matrix* each : {&responses, &multipliers, &directions, &fixed}) {
    require(each->rows() == n && each->allFinite(), "need one finite value a row");
  }
  Indices labels = to_indices(groups);
  require(std::ssize(labels) == n && all_below(labels, n), "need one group a row");
  require(backgrounds.rows() == directions.cols() && directions.cols() <= n,
          "need one variance a direction");
  const Entry counts{responses.cols(), multipliers.cols(), groupings.size(), backgrounds.cols()};
  for (int part = 0; part < kParts; ++part) {
    require(
        counts[part] > 0 && counts[part] == log_priors[part].size() && log_priors[part].allFinite(),
        "need one finite prior an option");
  }
  require(std::isfinite(groupings.sum() + backgrounds.sum()) && (groupings.array() >= 0).all() &&
              (backgrounds.array() >= 0).all(),
          "variances must not be negative");
  require(floor > 0 && floor < 1, "the floor must be a share");
  require(dof > 0 && fixed.cols() < n, "need a degree of freedom");
  if (family) {
    check_family(*family, n);
    require(responses.cols() == 1 && multipliers.isOnes() && multipliers.cols() == 1,
            "a family has one scale and one variance");
    require(observations > 0 && std::isfinite(observations), "need observations");
  }
  return std::make_unique<Noise>(
      design, NoiseOptions{std::move(responses), std::move(multipliers), std::move(labels),
                           std::move(groupings), std::move(directions), std::move(backgrounds),
                           std::move(log_priors), std::move(fixed), dof, floor,
                           family ? family->clone() : nullptr, observations});
}

Prior make_prior(Vector widths, std::array<Vector, kKinds> log_shared_widths, double own_width,
                 RowMatrix profiles, RowMatrix log_column_sets, Vector log_row_sets) {
  require(widths.size() > 0 && widths.allFinite() && (widths.array() > 0).all(),
          "widths must be positive");
  for (const Vector& logs : log_shared_widths) {
    require(logs.size() == widths.size() && logs.allFinite(), "need one finite prior a width");
  }
  require(own_width > 0 && own_width < 1, "own_width must be a probability");
  require(profiles.allFinite() && (profiles.array() >= 0).all(), "weights must not be negative");
  require(profiles.rows() > 0 && profiles.rows() == log_column_sets.rows() &&
              log_column_sets.cols() > 0 && log_row_sets.size() > 0 &&
              log_column_sets.allFinite() && log_row_sets.allFinite(),
          "need a finite prior for each size under each profile");
  return {std::move(widths),   std::move(log_shared_widths), own_width,
          std::move(profiles), std::move(log_column_sets),   std::move(log_row_sets)};
}

// Every term starts at one width.
State make_state(const IndexArray& terms, const Entry& entry, std::size_t width) {
  State state{{}, entry};
  state.shared_widths.fill(width % std::numeric_limits<Index>::max());
  for (const Index term : to_indices(terms)) state.terms.push_back({term, state.shared_widths[0]});
  return state;
}

std::pair<State, double> climb_from(Noise& noise, const Prior& prior, const State& start,
                                    bool grow) {
  check_state(noise, prior, start);
  const Summit summit = monitored(
      [&](Monitor& monitor) { return climb(noise, prior, start, {grow, true}, monitor); });
  return {summit.state, summit.log_posterior};
}

Vector pull_of(Noise& noise, const Prior& prior, const State& state) {
  check_state(noise, prior, state);
  const py::gil_scoped_release no_gil;
  return pull(noise, prior, state);
}

// The terms' coefficients, the response's gain, and the log joint density.
std::tuple<Vector, double, double> mode_of(Noise& noise, const Prior& prior, const State& state) {
  check_state(noise, prior, state);
  const py::gil_scoped_release no_gil;
  const Evidence evidence(noise, prior, state);
  const Index scale = state.entry[kScale];
  return {evidence.in_given_units(evidence.mean(scale), scale), evidence.response_gain(),
          evidence.log_joints()[scale]};
}

Vector working_of(Noise& noise, const Entry& entry) {
  check_entry(noise, entry);
  const Whitening& whitening = noise.whitening(entry);
  return whitening.working * whitening.units[0];
}

Matrix whiten_rows(Noise& noise, const Entry& entry, Matrix values) {
  check_entry(noise, entry);
  require(values.rows() == noise.design().rows(), "need one value a row");
  const py::gil_scoped_release no_gil;
  return noise.whiten_rows(entry, std::move(values));
}

Vector log_normalisers(const VectorView& weights, Index degree) {
  require(degree > 0 && (weights.array() > 0).all(), "need a degree, and positive weights");
  return log_symmetric_polynomials(weights, degree);
}

}  // namespace

void bind_model(py::module_& module) {
  py::class_<State>(module, "State", py::module_local())
      .def(py::init(&make_state))
      .def_property_readonly("terms", [](const State& state) { return to_array(state.indices()); })
      .def_readonly("entry", &State::entry);
  py::class_<Prior>(module, "Prior", py::module_local()).def(py::init(&make_prior));
  py::class_<Noise>(module, "Noise", py::module_local())
      .def(py::init(&make_noise), py::keep_alive<1, 2>())
      .def("climb", &climb_from)
      .def("pull", &pull_of)
      .def("mode", &mode_of)
      .def("working_response", &working_of)
      .def("whiten_rows", &whiten_rows);
  module.def("log_symmetric_polynomials", &log_normalisers);
  module.attr("DILUTION_RIDGE") = Prior::kDilutionRidge;
}

}  // namespace corrsel::bindings
