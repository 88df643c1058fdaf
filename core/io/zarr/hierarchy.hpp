// The groups and arrays of a store, in Zarr 2, Zarr 3 or N5.
#pragma once

#include <map>

#include "core/io/stores/store.hpp"
#include "core/io/zarr/json.hpp"

namespace voxloupe::io::zarr {

enum class Dialect { Zarr2, Zarr3, N5 };

/// A group or an array.
struct Node {
  std::string path;  // empty for the root
  Dialect dialect = Dialect::Zarr3;
  bool is_array = false;
  Json metadata;  // of an array
  Json attributes;
};

/// A path that a user or a file gives, without slashes at its ends. Throws Error where it could lead out of the store.
std::string checked_path(std::string_view path);

/// Reads each piece of metadata once. One thread uses it.
class Hierarchy {
 public:
  /// Throws Error where the store has no metadata.
  Hierarchy(StorePtr store, std::stop_token stop);

  const StorePtr& store() const { return store_; }
  /// Whether each node takes a request to a server.
  bool is_slow() const { return store_->has_latency() && consolidated_.empty(); }
  const Node& root() const { return *nodes_.at(""); }

  /// Null where there is none. Throws an Error that names the file where its metadata are damaged.
  const Node* find(const std::string& path);
  /// Says that these will soon be looked for.
  void prefetch(const std::vector<std::string>& paths) const;
  /// The paths below a group that may be nodes. A server tells them only through consolidated metadata.
  std::vector<std::string> children(const std::string& path) const;

 private:
  std::optional<Dialect> dialect_below_root();
  std::optional<Json> document(const std::string& key);
  std::optional<Node> read_node(const std::string& path, Dialect dialect);
  void read_consolidated();

  StorePtr store_;
  std::stop_token stop_;
  std::map<std::string, std::optional<Node>> nodes_;
  std::map<std::string, Json> consolidated_;  // by key
  std::string denial_;                        // of a file that was then taken to be missing
};

}  // namespace voxloupe::io::zarr
