#include "tests/fuzz/exercise_hdf5.hpp"

#include "core/io/hdf5/filters.hpp"
#include "core/io/hdf5/spim_data.hpp"

namespace voxloupe::fuzz {

bool exercise_hdf5_chunk(std::string_view bytes) {
  using namespace io::hdf5;
  constexpr std::size_t kSettings = 6;
  constexpr std::array kFilters{kShuffle, kFletcher32, kLzf, kLz4, kBitshuffle};
  if (bytes.size() < kSettings) return false;
  io::hdf5::Filter filter{kFilters[std::uint8_t(bytes[0]) % kFilters.size()]};
  for (const char parameter : bytes.substr(1, kSettings - 1)) filter.parameters.push_back(std::uint8_t(parameter));
  std::vector<std::byte> out(1000);
  try {
    if (undo(filter, std::as_bytes(std::span(bytes)).subspan(kSettings), out) > out.size()) {
      throw std::logic_error("broken promise: a filter stays inside its room");
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool exercise_spim_data(const std::filesystem::path& path) {
  try {
    const io::hdf5::SpimData data = io::hdf5::read_spim_data(path);
    if (data.setups.empty() || data.time_points.empty()) throw std::logic_error("broken promise: there is a view");
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace voxloupe::fuzz
