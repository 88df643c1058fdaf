#pragma once

#include <string>

namespace voxloupe {

/// Empty where the tests on CUDA must run: the machine has an NVIDIA GPU, and CUDA was not turned off for the build.
/// It uses none of the code under test, so no fault in that can skip them. tests/window/machine.py has the same rule.
const std::string& why_no_gpu_tests();

}  // namespace voxloupe
