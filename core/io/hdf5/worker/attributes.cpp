#include "core/io/hdf5/worker/describe.hpp"

namespace voxloupe::io::hdf5 {
namespace {

std::vector<std::string> read_texts(const Id& attribute, const Id& type, std::size_t count) {
  std::vector<std::string> texts;
  if (checked(H5Tis_variable_str(type)) != 0) {
    std::vector<char*> pointers(count);
    checked(H5Aread(attribute, type, pointers.data()));
    for (char* text : pointers) {
      texts.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
    return texts;
  }
  const std::size_t size = H5Tget_size(type);
  std::string all(count * size, '\0');
  checked(H5Aread(attribute, type, all.data()));
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text = std::string_view(all).substr(i * size, size);
    texts.emplace_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

// Each axis has a list of references to its dimension scales, of which the first counts.
std::vector<std::string> read_scale_paths(const Id& attribute, std::size_t count) {
  std::vector<hvl_t> lists(count);
  checked(H5Aread(attribute, Id(H5Tvlen_create(H5T_STD_REF_OBJ)), lists.data()));
  std::vector<std::string> paths(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (lists[i].len == 0) continue;
    paths[i] = text_from(
        [&](char* text, std::size_t size) { return H5Rget_name(attribute, H5R_OBJECT, lists[i].p, text, size); });
    H5free_memory(lists[i].p);
  }
  return paths;
}

Attribute read_attribute(const Id& object, const std::string& name) {
  constexpr hssize_t kMostValues = 1 << 16;
  const Id attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Id type(H5Aget_type(attribute));
  const hssize_t count = checked(H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))));
  Attribute values;
  if (count == 0 || count > kMostValues) return values;
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
    values.numbers.resize(count);
    checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, values.numbers.data()));
  } else if (kind == H5T_STRING) {
    values.texts = read_texts(attribute, type, count);
  } else if (kind == H5T_VLEN && name == "DIMENSION_LIST") {
    values.texts = read_scale_paths(attribute, count);
  }
  return values;
}

}  // namespace

Attributes attributes_named(const Id& object, const std::vector<std::string>& names) {
  Attributes attributes;
  for (const std::string& name : names) {
    if (checked(H5Aexists(object, name.c_str())) != 0) attributes[name] = read_attribute(object, name);
  }
  return attributes;
}

Attributes all_attributes(const Id& object) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names));
  return attributes_named(object, names);
}

}  // namespace voxloupe::io::hdf5
