#include "bindings/family.hpp"
#include "nodewise/nodewise.hpp"
#include "scoring/scorer.hpp"
#include "solver/path.hpp"

namespace corrsel::bindings {
namespace {

Penalty elastic_net(double l1, double ridge) {
  require(l1 > 0 && ridge >= 0 && std::isfinite(l1 + ridge), "need l1 > 0 and ridge >= 0");
  return Penalty::elastic_net(l1, ridge);
}

template <Penalty (*kMake)(double)>
Penalty concave(double concavity) {
  require(concavity > 1 && std::isfinite(concavity), "need a finite concavity above 1");
  return kMake(concavity);
}

Grid make_grid(Vector alphas, bool relative, bool trace, Index max_features, bool open_ended) {
  require(alphas.allFinite() && (alphas.array() > 0).all(), "alphas must be positive and finite");
  require(std::ranges::is_sorted(alphas, std::greater()), "alphas must descend");
  return {std::move(alphas), relative, trace, max_features, open_ended};
}

void check_factors(const VectorView& factors, Index cols) {
  require(factors.size() == cols && (factors.array() >= 0).all(), "need one factor >= 0 a column");
}

Path path(const Design& design, const py::object& y, const Penalty& penalty,
          const VectorView& factors, const Grid& grid, double tolerance) {
  check_factors(factors, design.cols());
  const auto family = family_of(design, y);
  return monitored([&](Monitor& monitor) {
    return solve_path(design, *family, {penalty, factors, tolerance, grid}, monitor);
  });
}

void check_outcomes(const Outcomes& outcomes, const std::vector<Recipe>& recipes, Index rows) {
  if (const Vector* y = std::get_if<Vector>(&outcomes)) {
    return require(y->size() == rows, "need one response a row");
  }
  const auto& families = std::get<std::vector<const Family*>>(outcomes);
  require(families.size() == recipes.size() && std::ranges::count(families, nullptr) == 0,
          "need one family a recipe");
  for (Index i = 0; i < std::ssize(recipes); ++i) {
    check_family(*families[i], std::ssize(recipes[i].rows));
  }
}

std::vector<Path> paths(const py::array_t<double, 0>& X, const Outcomes& y,
                        const std::vector<Recipe>& recipes, const Penalty& penalty,
                        const VectorView& factors, const Grid& grid, double tolerance,
                        Index threads, const py::object& progress) {
  const MatrixView raw = view_of(X);
  check_outcomes(y, recipes, raw.rows());
  check_factors(factors, raw.cols());
  for (const Recipe& recipe : recipes) check_recipe(recipe, raw);
  const auto work = [&](Monitor& monitor) {
    return solve_paths(raw, y, recipes, {penalty, factors, tolerance, grid}, threads, monitor);
  };
  return monitored(work, progress);
}

Path score(const Design& design, const py::object& y, const Path& path, bool refit, double ridge) {
  require(ridge >= 0 && std::isfinite(ridge), "need a finite ridge >= 0");
  require(path.features == design.cols(), "the path belongs to another design");
  const auto family = family_of(design, y);
  return monitored(
      [&](Monitor& monitor) { return score_path(design, *family, path, refit, ridge, monitor); });
}

// The refit of one support, as a path of one model.
Path refit(const Design& design, const py::object& y, const IndexArray& support, double ridge) {
  WorkingSet::Solution terms;
  for (const Index j : to_indices(support)) {
    require(j > (terms.empty() ? -1 : terms.back().index) && j < design.cols(),
            "the support must ascend, and be in range");
    terms.push_back({j, 0});
  }
  Path path;
  path.features = design.cols();
  path.append(0, terms, 0, 0);
  return score(design, y, path, true, ridge);
}

Vector nodewise(const Design& design, const IndexArray& array, const VectorView& factors,
                double level, Index threads, const py::object& progress) {
  const Indices nodes = to_indices(array);
  require(all_below(nodes, design.cols()) && (design.norms()(nodes).array() > 0).all(),
          "nodes must be columns that vary");
  check_factors(factors, design.cols());
  require(level > 0 && std::isfinite(level) && (factors.array() > 0).all(),
          "the level and factors must be positive");
  const auto work = [&](Monitor& monitor) {
    return nodewise_mse(design, nodes, factors, level, threads, monitor);
  };
  return monitored(work, progress);
}

template <auto kMember>
auto array_of(const Path& path) {
  return to_array(path.*kMember);
}

}  // namespace

void bind_solver(py::module_& module) {
  bind_family(module);
  py::class_<Penalty>(module, "Penalty", py::module_local())
      .def_static("elastic_net", &elastic_net, "l1"_a, "ridge"_a)
      .def_static("scad", &concave<Penalty::scad>)
      .def_static("mcp", &concave<Penalty::mcp>);
  py::class_<Grid>(module, "Grid", py::module_local())
      .def(py::init(&make_grid), "alphas"_a, "relative"_a, "trace"_a, "max_features"_a,
           "open_ended"_a = false);
  py::class_<Path>(module, "Path", py::module_local())
      .def_property_readonly("alphas", &array_of<&Path::alphas>)
      .def_property_readonly("starts", &array_of<&Path::starts>)
      .def_property_readonly("indices", &array_of<&Path::indices>)
      .def_property_readonly("values", &array_of<&Path::values>)
      .def_property_readonly("intercepts", &array_of<&Path::intercepts>)
      .def_property_readonly("deviances", &array_of<&Path::deviances>)
      .def_property_readonly("mse", &array_of<&Path::deviances>)
      .def_readonly("unconverged", &Path::unconverged)
      .def_readonly("cut_off", &Path::cut_off);
  module.def("solve_path", &path);
  module.def("solve_paths", &paths);
  module.def("score_path", &score, "design"_a, "y"_a, "path"_a, "refit"_a, "ridge"_a = 0.0);
  module.def("refit", &refit, "design"_a, "y"_a, "support"_a, "ridge"_a = 0.0);
  module.def("nodewise_mse", &nodewise);
  module.attr("EXACT_FIT") = kExactFit;
  module.attr("NODES_PER_TASK") = kNodesPerTask;
}

}  // namespace corrsel::bindings
