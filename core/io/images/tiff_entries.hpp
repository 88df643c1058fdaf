#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/file.hpp"

namespace voxloupe::io {

/// A directory as it is stored, for what libtiff leaves out: private tags, and the strips of a page that has depth.
class TiffEntries {
 public:
  struct Entry {
    int type;
    std::uint64_t count;
    std::uint64_t position;  // of its values
  };

  TiffEntries(const Path& path, std::uint64_t directory);

  const File& file() const { return file_; }
  std::optional<Entry> find(int tag) const;
  // These two are empty where the tag is missing, is of another type, or reaches past the file's end.
  std::vector<std::uint64_t> whole_numbers(int tag) const;
  std::string bytes(int tag) const;

  template <class T>
  T number_at(std::uint64_t position) const {
    T value;
    file_.read(position, std::as_writable_bytes(std::span(&value, 1)));
    return big_endian_ ? swapped(value) : value;
  }

 private:
  File file_;
  bool big_endian_ = file_.head(1) == "M";
  std::map<int, Entry> entries_;
};

}  // namespace voxloupe::io
