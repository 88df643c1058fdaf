// A libFuzzer target. A reader is chosen by a file's first bytes, and otherwise by the ending of FUZZED_NAME.

#include <tbb/global_control.h>

#include <cstdint>
#include <string>

#include "core/io/raw_guess.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/io/scratch_folder.hpp"

#ifndef FUZZED_NAME
#define FUZZED_NAME "input"
#endif

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace voxloupe;
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  static const ScratchFolder folder;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  fuzz::exercise(folder, FUZZED_NAME, bytes);
  check_raw_length(guess_raw_layout(bytes.substr(0, 100), size), size);
  return 0;
}
