#pragma once

#include <string>

#include "core/scene/operations/box_filter.hpp"
#include "core/scene/operations/crop.hpp"
#include "core/scene/operations/gaussian.hpp"
#include "core/scene/operations/gradient_length.hpp"
#include "core/scene/operations/materials.hpp"
#include "core/scene/operations/median.hpp"
#include "core/scene/operations/subtract.hpp"
#include "core/scene/operations/vector_derivatives.hpp"

namespace voxloupe {

/// The field operations, in the order of the window's buttons; operations/kind.hpp says how to write one. Each works on
/// every channel that a layer keeps, and gives f32 unless it says otherwise.
using Operation =
    std::variant<BoxFilter, Gaussian, Median, GradientLength, Materials, Subtract, Divergence, Curl, Crop>;

/// One of each kind, in that order, with its first arguments.
std::vector<Operation> all_operations();

const About& about(const Operation& operation);

/// They point into `operation`.
std::vector<Parameter> parameters_of(Operation& operation);

/// What is wrong with the first number that is past its limits, such as "Sigma must be above 0, and at most 250".
/// Empty where none is.
std::string limits_problem(Operation operation);

/// As `voxloupe apply` takes it, such as "gauss:2".
std::string describe(Operation operation);

}  // namespace voxloupe
