#include <algorithm>
#include <deque>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/worker/describe.hpp"

namespace voxloupe::io::hdf5 {
namespace {

/// Goes through the groups, nearest first, and takes each object once, however many links lead to it.
class Lister {
 public:
  Lister(Files& files, const std::vector<std::string>& attributes) : files_(files), attributes_(attributes) {}

  Listing list() {
    add("", files_.root_of(files_.main()));
    for (; !groups_.empty(); groups_.pop_front()) {
      const std::string& path = groups_.front();
      attempt(path, [&] { add_members(path, files_.find(path).value()); });
    }
    std::ranges::sort(listing_.arrays, {}, &ListedArray::path);
    return std::move(listing_);
  }

 private:
  template <class Work>
  void attempt(const std::string& path, const Work& work) {
    allow_for(0);
    try {
      work();
    } catch (const Error& error) {
      listing_.failures.push_back(fmt::format("{}: {}", quote(path.empty() ? "/" : path), error.what()));
    }
  }

  // What a soft link leads to is listed under its own path.
  void add_members(const std::string& folder, const Object& group) {
    for (const std::string& name : members_of(group.id)) {
      const std::string path = folder.empty() ? name : fmt::format("{}/{}", folder, name);
      attempt(path, [&] {
        H5L_info_t link{};
        checked(H5Lget_info(group.id, name.c_str(), &link, H5P_DEFAULT));
        if (link.type == H5L_TYPE_SOFT) return;
        if (const std::optional<Object> member = files_.find(group, name)) add(path, *member);
      });
    }
  }

  void add(const std::string& path, const Object& object) {
    H5G_stat_t status{};
    checked(H5Gget_objinfo(object.id, ".", false, &status));
    if (!seen_.emplace(object.file, status.objno[0]).second) return;
    if (status.type == H5G_GROUP) groups_.push_back(path);
    if (status.type != H5G_DATASET) return;
    const std::optional<ElementType> type = element_type(Id(H5Dget_type(object.id)));
    if (!type) return;
    check_sources(files_, object);
    Shape shape = shape_of(Id(H5Dget_space(object.id)));
    if (shape.empty() || std::ranges::count(shape, 0) != 0) return;
    listing_.arrays.push_back({path, std::move(shape), type->element.name, attributes_named(object.id, attributes_)});
  }

  Files& files_;
  const std::vector<std::string>& attributes_;
  std::deque<std::string> groups_;
  std::set<std::pair<std::string, unsigned long>> seen_;
  Listing listing_;
};

}  // namespace

Listing list_arrays(Files& files, const std::vector<std::string>& attributes) {
  return Lister(files, attributes).list();
}

}  // namespace voxloupe::io::hdf5
