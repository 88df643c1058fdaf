// Where the files of a Zarr or N5 hierarchy are kept: in a folder, in a zip file, or on a web server.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/io/bytes/file.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {

using Bytes = std::vector<std::byte>;
/// Null for a file that does not exist.
using SharedBytes = std::shared_ptr<const Bytes>;

/// One of a store's files, or some of its bytes.
struct Part {
  enum class Kind {
    Whole,   // which is refused if it has more than `length` bytes
    Range,   // `length` bytes from `offset`
    Suffix,  // the last `length` bytes
  };

  std::string key;  // its path in the store, with slashes
  std::uint64_t length = 0;
  Kind kind = Kind::Whole;
  std::uint64_t offset = 0;

  /// Where it lies in a file of `size` bytes, as a Range. Throws Error where the file is too short or too long.
  Part within(std::uint64_t size) const;
};

/// A server has answered 401 or 403, as some do for every file that they lack.
class AccessDenied : public Error {
 public:
  using Error::Error;
};

/// Any thread may use it. Its Errors leave out the key.
class Store {
 public:
  using OnArrival = std::function<void(const Bytes&)>;

  virtual ~Store() = default;

  virtual SharedBytes get(const Part& part, const std::stop_token& stop) const = 0;
  /// The folders in a folder, in any order. A server cannot list any.
  virtual std::vector<std::string> folders_in(const std::string& /*folder*/) const { return {}; }

  virtual bool has_latency() const { return false; }
  /// Starts what a `get` would wait for. `then` may be called with the bytes, on another thread, and must not wait.
  virtual void prefetch(const Part& /*part*/, const OnArrival& /*then*/) const {}
};

using StorePtr = std::shared_ptr<const Store>;

/// Joins two paths in a store, of which either may be empty.
std::string key_in(std::string_view folder, std::string_view name);

/// The folders in `folder`, given a map whose keys are the paths of files.
template <class Value>
std::vector<std::string> folders_among(const std::map<std::string, Value>& files, const std::string& folder) {
  const std::string start = folder.empty() ? "" : folder + '/';
  std::vector<std::string> names;
  for (auto file = files.lower_bound(start); file != files.end() && file->first.starts_with(start);) {
    const std::size_t slash = file->first.find('/', start.size());
    if (slash == std::string::npos) {
      ++file;
      continue;
    }
    names.push_back(file->first.substr(start.size(), slash - start.size()));
    file = files.lower_bound(file->first.substr(0, slash) + char('/' + 1));  // past all that the folder holds
  }
  return names;
}

/// Files of these names describe the folder that they are in.
constexpr std::array<std::string_view, 6> kMetadataNames{"zarr.json", ".zarray",    ".zgroup",
                                                         ".zattrs",   ".zmetadata", "attributes.json"};
bool is_metadata_name(std::string_view name);

StorePtr folder_store(const Path& folder);

/// A file that is read in ranges. `read` fills its bytes from an offset, and may throw.
struct RandomAccess {
  std::uint64_t size = 0;
  std::function<void(std::uint64_t, std::span<std::byte>, const std::stop_token&)> read;
  bool has_latency = false;
};

/// Its root is the topmost folder with metadata. Throws Error where there is none.
StorePtr zip_store(RandomAccess archive, const std::stop_token& stop);

}  // namespace voxloupe::io
