#include "sampler/sampler.hpp"

#include <set>

#include "bindings/prepare.hpp"

namespace corrsel::bindings {
namespace {

bool are_distinct(const Indices& indices) {
  return std::set(indices.begin(), indices.end()).size() == indices.size();
}

// The priors as Python gives them. See Slab and SupportPrior.
struct Priors {
  std::vector<Slab> slabs;
  Vector log_size_prior;
  RowMatrix profiles;
  Vector log_shares;
};

void check_priors(const Priors& priors, Index columns) {
  require(!priors.slabs.empty() && priors.slabs[0].signs == Slab::Signs::kNone,
          "the first slab must have no shared magnitude");
  for (const Slab& slab : priors.slabs) {
    const Eigen::Array2d ridges(slab.ridge, slab.magnitude_ridge);
    require((ridges >= 1e-12 && ridges <= 1e12).all() && std::isfinite(slab.log_prior),
            "a slab is out of range");
  }
  const Index max_size = priors.log_size_prior.size() - 1;
  require(max_size >= 1 && max_size <= columns, "the largest size is out of range");
  require(priors.profiles.rows() > 0 && priors.profiles.cols() >= columns,
          "need one weight a column in every profile");
  require((priors.profiles.array() >= 1e-12 && priors.profiles.array() <= 1).all(),
          "a profile's weights are out of range");
  require(priors.log_shares.size() == priors.profiles.rows() + 1,
          "need one share a profile, and one for anchors");
  require(priors.log_size_prior.allFinite() &&
              priors.log_shares.head(priors.profiles.rows()).allFinite() &&
              priors.log_shares.tail(1)[0] <= 0,
          "log probabilities must be finite");
}

Posterior sample(const Design& design, const VectorView& y, Index dof, const Priors& priors,
                 const std::vector<Indices>& starts, const Vector& tolerances, std::uint64_t seed,
                 Index threads, const py::object& progress) {
  const Vector response = padded_response(design, y);
  require(response.norm() > 0 && std::isfinite(response.norm()), "the response must vary");
  require(dof > 0, "need a degree of freedom");
  require((design.norms().array() > 0).all(), "columns must vary");
  check_priors(priors, design.cols());
  require(!starts.empty() && tolerances.size() > 0, "need a start and a round");
  for (const Indices& start : starts) {
    require(all_below(start, design.cols()) && are_distinct(start) &&
                std::ssize(start) < priors.log_size_prior.size(),
            "a start is out of range");
  }
  return monitored(
      [&](Monitor& monitor) {
        Columns view(design, response);
        const Target target{
            view,
            dof,
            priors.slabs,
            {design.cols(), priors.log_size_prior, priors.profiles, priors.log_shares}};
        return sample_posterior(target, starts, {tolerances, seed, threads}, monitor);
      },
      progress);
}

}  // namespace

void bind_sampler(py::module_& module) {
  py::enum_<Slab::Signs>(module, "Signs", py::module_local())
      .value("NONE", Slab::Signs::kNone)
      .value("FREE", Slab::Signs::kFree)
      .value("ALIGNED", Slab::Signs::kAligned);
  py::class_<Slab>(module, "Slab", py::module_local())
      .def(py::init<Slab::Signs, double, double, double>());
  py::class_<Priors>(module, "Priors", py::module_local())
      .def(py::init<std::vector<Slab>, Vector, RowMatrix, Vector>());
  py::class_<Tally>(module, "Tally", py::module_local())
      .def_readonly("probabilities", &Tally::probabilities)
      .def_readonly("coefficients", &Tally::coefficients)
      .def_readonly("emphases", &Tally::emphases)
      .def_readonly("supports", &Tally::supports);
  py::class_<Posterior>(module, "Posterior", py::module_local())
      .def_readonly("tally", &Posterior::tally)
      .def_readonly("standard_errors", &Posterior::standard_errors)
      .def_readonly("rounds", &Posterior::rounds);
  module.def("sample_posterior", &sample);
  module.attr("CHAINS") = kChains;
  module.attr("SWEEPS_PER_ROUND") = kSweepsPerRound;
}

}  // namespace corrsel::bindings
