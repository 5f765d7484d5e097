#pragma once

#include "bindings/prepare.hpp"
#include "family/family.hpp"

namespace corrsel::bindings {

// The family that Python means by `y`: a Family, given the design's covariates, or least squares on
// a prepared response.
std::unique_ptr<Family> family_of(const Design& design, const py::object& y);

void check_family(const Family& family, Index rows);

void bind_family(py::module_& module);

}  // namespace corrsel::bindings
