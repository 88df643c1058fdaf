#include "core/io/zarr/hierarchy.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/paths.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io::zarr {
namespace {

constexpr std::uint64_t kLongestDocument = 64 << 20;
constexpr std::array kDialects{Dialect::Zarr3, Dialect::Zarr2, Dialect::N5};

std::vector<std::string_view> documents_of(Dialect dialect) {
  if (dialect == Dialect::Zarr2) return {".zarray", ".zgroup", ".zattrs"};
  return {dialect == Dialect::Zarr3 ? "zarr.json" : "attributes.json"};
}

}  // namespace

std::string checked_path(std::string_view path) {
  std::string checked;
  for (const std::string_view name : split(path, "/")) {
    if (name == ".." ||
        std::ranges::any_of(name, [](unsigned char letter) { return letter < ' ' || letter == '\\'; })) {
      fail("{} is not a path inside the store", quote(path));
    }
    if (name != ".") checked = key_in(checked, name);
  }
  return checked;
}

Hierarchy::Hierarchy(StorePtr store, std::stop_token stop) : store_(std::move(store)), stop_(std::move(stop)) {
  for (const Dialect dialect : kDialects) {
    for (const std::string_view name : documents_of(dialect))
      store_->prefetch({std::string(name), kLongestDocument}, {});
  }
  store_->prefetch({".zmetadata", kLongestDocument}, {});
  std::optional<Node>& root = nodes_[""];
  for (const Dialect dialect : kDialects) {
    if (!root) root = read_node("", dialect);
  }
  if (const std::optional<Dialect> dialect = root ? std::nullopt : dialect_below_root()) root = Node{"", *dialect};
  if (!root && !denial_.empty()) fail("{}", denial_);
  if (!root) fail("there is no Zarr or N5 store there: it has no zarr.json, .zarray, .zgroup or attributes.json");
  // Where the files themselves are quick to read, a summary of them could only be out of date.
  if (store_->has_latency() && !root->is_array) read_consolidated();
}

// N5 and tensorstore write no metadata for a group that has no attributes.
std::optional<Dialect> Hierarchy::dialect_below_root() {
  constexpr std::size_t kMostTried = 64;
  std::vector<std::string> paths = children("");
  for (std::size_t i = 0; i < std::min(paths.size(), kMostTried); ++i) {
    for (const Dialect dialect : kDialects) {
      if (read_node(paths[i], dialect)) return dialect;
    }
    std::ranges::move(children(paths[i]), std::back_inserter(paths));
  }
  return std::nullopt;
}

std::optional<Json> Hierarchy::document(const std::string& key) {
  if (const auto found = consolidated_.find(key); found != consolidated_.end()) return found->second;
  const std::string folder = Path(key).parent_path();
  if (consolidated_.contains(key_in(folder, ".zgroup")) || consolidated_.contains(key_in(folder, ".zarray"))) return {};
  if (stop_.stop_requested()) throw Cancelled();
  return naming(key, [&]() -> std::optional<Json> {
    try {
      const SharedBytes bytes = store_->get({key, kLongestDocument}, stop_);
      if (!bytes) return std::nullopt;
      return parse_json({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
    } catch (const AccessDenied& error) {
      denial_ = error.what();
      return std::nullopt;
    }
  });
}

std::optional<Node> Hierarchy::read_node(const std::string& path, Dialect dialect) {
  const std::string key = key_in(path, documents_of(dialect).front());
  std::optional<Json> metadata = document(key);
  if (dialect == Dialect::Zarr2) {
    std::optional<Json> attributes = document(key_in(path, ".zattrs"));
    if (!metadata && !attributes && !document(key_in(path, ".zgroup"))) return std::nullopt;
    return Node{path, dialect, metadata.has_value(), metadata.value_or(Json()), attributes.value_or(Json())};
  }
  if (!metadata) return std::nullopt;
  if (dialect == Dialect::N5) return Node{path, dialect, metadata->contains("dataType"), *metadata, *metadata};
  if (member(*metadata, "zarr_format") != 3) fail("{}: it is not the metadata of Zarr 3", key);
  return Node{path, dialect, member(*metadata, "node_type") == "array", *metadata, member(*metadata, "attributes")};
}

void Hierarchy::read_consolidated() {
  if (root().dialect == Dialect::N5) return;
  const bool inlined = root().dialect == Dialect::Zarr3;
  const Json summary =
      inlined ? member(root().metadata, "consolidated_metadata") : document(".zmetadata").value_or(Json());
  const Json& documents = member(summary, "metadata");
  if (!documents.is_object()) return;
  for (const auto& [name, content] : documents.items()) {
    consolidated_[key_in(checked_path(name), inlined ? "zarr.json" : "")] = content;
  }
}

const Node* Hierarchy::find(const std::string& path) {
  auto found = nodes_.find(path);
  if (found == nodes_.end()) {
    prefetch({path});
    found = nodes_.emplace(path, read_node(path, root().dialect)).first;
  }
  return found->second ? &*found->second : nullptr;
}

void Hierarchy::prefetch(const std::vector<std::string>& paths) const {
  if (!is_slow()) return;
  for (const std::string& path : paths) {
    if (nodes_.contains(path)) continue;
    for (const std::string_view name : documents_of(root().dialect))
      store_->prefetch({key_in(path, name), kLongestDocument}, {});
  }
}

std::vector<std::string> Hierarchy::children(const std::string& path) const {
  std::vector<std::string> names = store_->folders_in(path);
  std::ranges::move(folders_among(consolidated_, path), std::back_inserter(names));
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::ranges::stable_sort(names, natural_less);
  std::erase_if(names, [](const std::string& name) { return name.empty() || name.starts_with('.'); });
  for (std::string& name : names) name = key_in(path, name);
  return names;
}

}  // namespace voxloupe::io::zarr
