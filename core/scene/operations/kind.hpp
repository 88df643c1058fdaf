#pragma once

// What a kind of field operation is made of. It is a struct of its arguments, with an `About` named `kAbout`,
// `parameters()` if it has any, and one of these ways to compute, which serve the GPU and the CPU alike:
//  - `weights()`, an odd number of them, to convolve with along each axis in turn;
//  - `value(voxel)`, a rule for one voxel, which is given a Neighbourhood (kernel/field_jobs.hpp);
//  - an overload of its own in engine/operations.cpp.

#include <cstdint>
#include <variant>
#include <vector>

#include "core/scene/layer.hpp"

namespace voxloupe {

constexpr int kLargestFilterRadius = 1000;

struct About {
  const char* name;       // for `voxloupe apply`, and in saved views
  const char* form = "";  // how the parameters look in `voxloupe apply --help`
  const char* button;
  const char* title;       // of its menu item and its dialog
  const char* tip;         // "as a new layer" follows it
  const char* words = "";  // at the top of its dialog
  bool reads_past_edges = false;
  bool smooths = false;   // the result is shown as its source is
  bool measures = false;  // the result is another quantity, so that two channels of it are no complex number
  int vector_result = 0;  // for an operation on vectors, however their layer shows them: the channels that it gives
};

/// One of an operation's arguments, as the command line, the dialog and saved views reach it. A list or a box takes all
/// the numbers that follow it on the command line, and so comes last.
struct Parameter {
  /// A layer is Subtract's alone, since recipes keep track of where it came from.
  std::variant<int*, double*, std::vector<double>*, Box*, Layer*> value;
  const char* name = "";  // in saved views
  const char* label = "";
  const char* tip = "";
  // The limits of an int or a double.
  double least = INT32_MIN;
  double most = INT32_MAX;
  bool above_least = false;
};

}  // namespace voxloupe
