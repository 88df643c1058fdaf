#include "core/support/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

namespace voxloupe {
namespace {

std::atomic<double> voxel_limit = HUGE_VAL;
std::atomic<std::ptrdiff_t> voxels_held = 0;

/// What follows `key` on the first line that starts with it.
template <class T>
std::optional<T> kernel_entry(const std::filesystem::path& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    T value;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> value) return value;
  }
  return std::nullopt;
}

double room_under_limit(int resource, const std::string& key) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return double(limit.rlim_cur) - 1024 * kernel_entry<double>("/proc/self/status", key).value_or(0);
}

/// Containers and batch systems set these. Cached files count as used there, but give way.
double room_in_control_groups() {
  double room = HUGE_VAL;
  std::filesystem::path group = "/sys/fs/cgroup";
  for (const auto& name : kernel_entry<std::filesystem::path>("/proc/self/cgroup", "0::").value_or("/")) {
    group /= name.relative_path();
    if (const auto most = kernel_entry<double>(group / "memory.max", "")) {
      room = std::min(room, *most - kernel_entry<double>(group / "memory.stat", "anon ").value_or(0));
    }
  }
  return room;
}

}  // namespace

void limit_voxel_memory(std::size_t bytes) { voxel_limit = double(bytes); }
void count_voxel_memory(std::ptrdiff_t bytes) { voxels_held += bytes; }

std::size_t available_memory() {
  const double machine = 1024 * kernel_entry<double>("/proc/meminfo", "MemAvailable:").value_or(HUGE_VAL);
  const double room = std::min({machine, voxel_limit - double(voxels_held), room_in_control_groups(),
                                room_under_limit(RLIMIT_DATA, "VmData:"), room_under_limit(RLIMIT_AS, "VmSize:")});
  return std::size_t(std::clamp(room, 0.0, 0x1p60));
}

}  // namespace voxloupe
