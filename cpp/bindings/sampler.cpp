#include "sampler/sampler.hpp"

#include "bindings/model.hpp"
#include "sampler/nests.hpp"

namespace corrsel::bindings {
namespace {

// A posterior with its draws laid end to end. Draw i has the terms from starts[i] to starts[i + 1].
struct Samples {
  explicit Samples(const Posterior& posterior)
      : probabilities(posterior.probabilities),
        standard_errors(posterior.standard_errors),
        rounds(posterior.rounds) {
    for (const Draw& draw : posterior.draws) {
      for (const Term& term : draw.state.terms) terms.push_back(term.index);
      starts.push_back(std::ssize(terms));
      means.insert(means.end(), draw.mean.begin(), draw.mean.end());
      coefficients.insert(coefficients.end(), draw.coefficients.begin(), draw.coefficients.end());
      entries.insert(entries.end(), draw.state.entry.begin(), draw.state.entry.end());
      profiles.push_back(draw.state.profile);
      sigmas.push_back(draw.sigma);
      response_gains.push_back(draw.response_gain);
      curvatures.push_back(draw.curvature);
    }
  }

  Vector probabilities, standard_errors;
  Index rounds;
  Indices starts{0}, terms, entries, profiles;
  std::vector<double> means, coefficients, sigmas, response_gains, curvatures;
};

Samples sample(Noise& noise, const Prior& prior, const IndexArray& row_array,
               const std::vector<State>& starts, const std::vector<State>& pairs,
               const Vector& tolerances, std::uint64_t seed, Index threads,
               const py::object& progress) {
  const Indices rows = to_indices(row_array);
  require(all_below(rows, noise.design().rows()) &&
              std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end(),
          "rows must ascend, and be in range");
  require(!starts.empty() && tolerances.size() > 0, "need a start and a round");
  for (const auto* states : {&starts, &pairs}) {
    for (const State& state : *states) {
      check_state(noise, prior, state);
      for (const Index term : state.indices()) {
        require(
            !noise.is_row(term) || std::ranges::binary_search(rows, term - noise.design().cols()),
            "a start has a row that may not be wild");
      }
    }
  }
  const auto work = [&](Monitor& monitor) {
    Columns columns(noise, rows, monitor);
    const Schedule schedule{tolerances, seed, threads};
    return Samples(sample_posterior({noise, prior, columns}, {starts, pairs}, schedule, monitor));
  };
  return monitored(work, progress);
}

std::vector<Nest> nests(Eigen::MatrixXf units, Vector probabilities, std::vector<Indices> draws) {
  require(units.cols() == probabilities.size() && !draws.empty(), "need probabilities and draws");
  for (const Indices& draw : draws)
    require(all_below(draw, units.cols()), "a draw is out of range");
  const Contenders contenders{std::move(units), std::move(probabilities), std::move(draws)};
  return monitored([&](Monitor& monitor) { return grow_nests(contenders, monitor); });
}

template <auto kMember>
auto field(const Samples& samples) {
  return to_array(samples.*kMember);
}

}  // namespace

void bind_sampler(py::module_& module) {
  py::class_<Samples>(module, "Samples", py::module_local())
      .def_readonly("probabilities", &Samples::probabilities)
      .def_readonly("standard_errors", &Samples::standard_errors)
      .def_readonly("rounds", &Samples::rounds)
      .def_property_readonly("starts", &field<&Samples::starts>)
      .def_property_readonly("terms", &field<&Samples::terms>)
      .def_property_readonly("entries", &field<&Samples::entries>)
      .def_property_readonly("profiles", &field<&Samples::profiles>)
      .def_property_readonly("means", &field<&Samples::means>)
      .def_property_readonly("coefficients", &field<&Samples::coefficients>)
      .def_property_readonly("sigmas", &field<&Samples::sigmas>)
      .def_property_readonly("response_gains", &field<&Samples::response_gains>)
      .def_property_readonly("curvatures", &field<&Samples::curvatures>);
  py::class_<Nest>(module, "Nest", py::module_local())
      .def_readonly("members", &Nest::members)
      .def_readonly("covers", &Nest::covers)
      .def_readonly("purities", &Nest::purities);
  module.def("sample_posterior", &sample);
  module.def("grow_nests", &nests);
  module.attr("LEAST_COVER") = kLeastCover;
  module.attr("CHAINS") = kChains;
  module.attr("SWEEPS_PER_ROUND") = kSweepsPerRound;
}

}  // namespace corrsel::bindings
