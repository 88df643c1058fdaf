#include "core/io/hdf5/worker/files.hpp"

#include "core/io/bytes/text.hpp"

namespace voxloupe::io::hdf5 {

Object Files::root_of(const Path& file) {
  constexpr std::size_t kMostOpen = 64;
  if (!roots_.contains(file)) {
    if (roots_.size() >= kMostOpen) std::erase_if(roots_, [&](const auto& root) { return root.first != main_; });
    hid_t id = H5Fopen(file.c_str(), access_, H5P_DEFAULT);
    // A file that is being written in SWMR mode opens only in that mode. The library then opens the sources of its
    // virtual datasets so too, and would give the fill value for one that is open here in the other mode.
    if (id < 0 && file == main_ && library_cause() == kOpenForWriting) {
      access_ |= H5F_ACC_SWMR_READ;
      id = H5Fopen(file.c_str(), access_, H5P_DEFAULT);
    }
    const Id opened(id);
    roots_.emplace(file, Id(H5Oopen(opened, "/", H5P_DEFAULT)));  // which keeps the file open
  }
  return {roots_.at(file), file};
}

std::optional<Object> Files::find(const Object& start, std::string_view path) {
  int links_left = 32;
  return walk(start, path, links_left);
}

// As in the library, an absolute name that leads nowhere is taken to be of a file that has moved with this one.
Path Files::follow(const Path& from, const std::string& name) {
  std::error_code missing;
  Path file = (from.parent_path() / name).lexically_normal();
  if (Path(name).is_absolute() && !exists(file, missing)) file = from.parent_path() / file.filename();
  const Path relative = file.lexically_relative(main_.parent_path());
  if (relative.empty() || *relative.begin() == "..") {
    fail("it links to {}, which is outside its folder and is not read; open that file itself", quote(name));
  }
  if (!is_regular_file(file, missing)) fail("it links to {}, which is missing", quote(name));
  if (file != main_) linked_.insert(file);
  return file;
}

std::optional<Object> Files::walk(Object at, std::string_view path, int& links_left) {
  if (path.starts_with('/')) at = root_of(at.file);
  for (const std::string_view name : split(path, "/")) {
    if (name == ".") continue;
    const std::optional<Object> next = step(at, std::string(name), links_left);
    if (!next) return std::nullopt;
    at = *next;
  }
  return at;
}

std::optional<Object> Files::step(const Object& group, const std::string& name, int& links_left) {
  if (H5Iget_type(group.id) != H5I_GROUP || checked(H5Lexists(group.id, name.c_str(), H5P_DEFAULT)) == 0) return {};
  H5L_info_t link{};
  checked(H5Lget_info(group.id, name.c_str(), &link, H5P_DEFAULT));
  if (link.type == H5L_TYPE_HARD) return Object{Id(H5Oopen(group.id, name.c_str(), H5P_DEFAULT)), group.file};

  if (--links_left < 0) fail("its links go round in a circle");
  std::string value(link.u.val_size, '\0');
  checked(H5Lget_val(group.id, name.c_str(), value.data(), value.size(), H5P_DEFAULT));
  if (link.type == H5L_TYPE_SOFT) return walk(group, value.substr(0, value.find('\0')), links_left);
  const char* file = nullptr;
  const char* path = nullptr;
  checked(H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &path));
  std::optional<Object> found = walk(root_of(follow(group.file, file)), path, links_left);
  if (!found) fail("it links to {} in {}, which is missing", quote(path), quote(file));
  return found;
}

std::vector<std::string> members_of(const Id& group) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

}  // namespace voxloupe::io::hdf5
