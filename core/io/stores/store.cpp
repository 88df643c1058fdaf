#include "core/io/stores/store.hpp"

#include <algorithm>

namespace voxloupe::io {
namespace {

class FolderStore final : public Store {
 public:
  explicit FolderStore(Path folder) : folder_(std::move(folder)) {}

  SharedBytes get(const Part& part, const std::stop_token& /*stop*/) const override {
    const Path path = folder_ / part.key;
    std::error_code cause;
    if (std::filesystem::symlink_status(path, cause).type() == std::filesystem::file_type::not_found) {
      // Otherwise a store that was moved, or a disk that was unplugged, would read as empty.
      if (!std::filesystem::is_directory(folder_, cause)) fail("the store's folder is gone");
      return nullptr;
    }
    const File file(path);
    const Part range = part.within(file.size());
    auto bytes = std::make_shared<Bytes>(range.length);
    file.read(range.offset, *bytes);
    return bytes;
  }

  std::vector<std::string> folders_in(const std::string& folder) const override {
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / folder, unreadable)) {
      if (entry.is_directory(unreadable)) names.push_back(entry.path().filename());
    }
    return names;
  }

 private:
  Path folder_;
};

}  // namespace

Part Part::within(std::uint64_t size) const {
  if (kind == Kind::Whole) {
    if (size > length) fail("it is {} bytes long, and can be at most {}", size, length);
    return {key, size, Kind::Range};
  }
  if (length > size || offset > size - length) fail("it is cut short: it has only {} bytes", size);
  return {key, length, Kind::Range, kind == Kind::Suffix ? size - length : offset};
}

std::string key_in(std::string_view folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.empty() || name.empty() ? "" : "/", name);
}

bool is_metadata_name(std::string_view name) { return std::ranges::count(kMetadataNames, name) > 0; }

StorePtr folder_store(const Path& folder) { return std::make_shared<FolderStore>(std::filesystem::absolute(folder)); }

}  // namespace voxloupe::io
