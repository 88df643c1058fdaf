#pragma once

#include <optional>
#include <set>

#include "core/io/bytes/file.hpp"
#include "core/io/hdf5/worker/library.hpp"

namespace voxloupe::io::hdf5 {

/// A group or a dataset, and the file that holds it.
struct Object {
  Id id;
  Path file;
};

/// The file that the user named, and those that its links lead to. They must lie in its folder or below, so links are
/// followed here, one step at a time, and not by the library.
class Files {
 public:
  /// `main` is absolute.
  explicit Files(Path main) : main_(std::move(main)) {}

  const Path& main() const { return main_; }
  const std::set<std::string>& linked() const { return linked_; }

  Object root_of(const Path& file);
  /// Nothing where there is no such path.
  std::optional<Object> find(const Object& start, std::string_view path);
  std::optional<Object> find(std::string_view path) { return find(root_of(main_), path); }
  /// The file that `from` means by `name`. Throws Error where it is missing, or lies outside the folder.
  Path follow(const Path& from, const std::string& name);

 private:
  std::optional<Object> walk(Object at, std::string_view path, int& links_left);
  std::optional<Object> step(const Object& group, const std::string& name, int& links_left);

  Path main_;
  unsigned access_ = H5F_ACC_RDONLY;
  std::map<Path, Id> roots_;
  std::set<std::string> linked_;
};

std::vector<std::string> members_of(const Id& group);

}  // namespace voxloupe::io::hdf5
