#include "core/io/hdf5/worker/library.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/io/hdf5/filters.hpp"
#include "core/io/workers/channel.hpp"

namespace voxloupe::io::hdf5 {
namespace {

std::size_t largest_chunk = 0;

// The library runs these where it reads by itself: through a virtual dataset, or together with a filter of its own.
template <FilterId kId>
std::size_t plugin(unsigned /*flags*/, std::size_t count, const unsigned* parameters, std::size_t bytes,
                   std::size_t* room, void** buffer) {
  const std::size_t size = room_for(largest_chunk);
  void* out = H5allocate_memory(size, false);
  if (out == nullptr) return 0;
  try {
    bytes = undo({kId, {parameters, parameters + count}}, {static_cast<std::byte*>(*buffer), bytes},
                 {static_cast<std::byte*>(out), size});
    std::swap(*buffer, out);
    *room = size;
  } catch (const std::exception& error) {
    H5Epush2(H5E_DEFAULT, "", "", 0, H5E_ERR_CLS, H5E_PLINE, H5E_READERROR, "%s", error.what());
    bytes = 0;
  }
  H5free_memory(out);
  return bytes;
}

template <std::size_t... kIndex>
void register_plugins(std::index_sequence<kIndex...>) {
  for (const H5Z_class2_t& filter : {H5Z_class2_t{H5Z_CLASS_T_VERS, kPluginFilters[kIndex], 0, 1, "voxloupe", nullptr,
                                                  nullptr, plugin<kPluginFilters[kIndex]>}...}) {
    checked(H5Zregister(&filter));
  }
}

}  // namespace

void start_library() {
  // A lock would keep the user's program from writing the file again while it is shown.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  // These would have the library read other files than the ones that Files has allowed.
  unsetenv("HDF5_VDS_PREFIX");
  setenv("HDF5_EXTFILE_PREFIX", "${ORIGIN}", 1);
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  register_plugins(std::make_index_sequence<kPluginFilters.size()>());
  // A virtual dataset keeps all of its sources open.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

void expect_chunks_of(std::size_t bytes) { largest_chunk = std::max(largest_chunk, bytes); }

void allow_for(double bytes) {
  const double most = bytes + double(largest_chunk);
  worker::limit(1e9 + 4 * most, bytes == 0 ? 3 : 30 + most / 1e6);
}

std::string library_cause() {
  std::string cause;
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  if (cause.starts_with("truncated file")) return "the file is cut short";
  if (cause.find("already open for") != std::string::npos) return std::string(kOpenForWriting);
  cause.resize(std::min<std::size_t>(cause.size(), 200));
  std::ranges::replace_if(
      cause, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
  return fmt::format("it is damaged, or too new for HDF5 {}.{} ({})", H5_VERS_MAJOR, H5_VERS_MINOR, cause);
}

Shape shape_of(const Id& space) {
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
  std::vector<hsize_t> limits(sizes.size());
  checked(H5Sget_simple_extent_dims(space, sizes.data(), limits.data()));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const hsize_t most = std::min<hsize_t>(limits[i], INT64_MAX / 2);
    if (sizes[i] > most) fail("it is damaged: an axis has size {}, and may have at most {}", sizes[i], most);
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace voxloupe::io::hdf5
