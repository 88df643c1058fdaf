// libhdf5's identifiers and failures, in the terms of C++.
#pragma once

#include <hdf5.h>

#include <string>
#include <string_view>
#include <utility>

#include "core/io/hdf5/protocol.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::hdf5 {

/// Silences the library, keeps it from locking files, and gives it the plug-in filters that filters.hpp has.
void start_library();

/// Tells those filters that a chunk may be this large.
void expect_chunks_of(std::size_t bytes);

/// Allows the work that follows as much time and memory as `bytes` of values may need, beyond those for metadata.
void allow_for(double bytes);

/// Why the last call failed.
std::string library_cause();
constexpr std::string_view kOpenForWriting =
    "a program has the file open for writing, or ended without closing it; \"h5clear -s\" mends the latter";

template <class Status>
Status checked(Status status) {
  if (status < 0) fail("{}", library_cause());
  return status;
}

/// Shares an identifier of any kind.
class Id {
 public:
  /// Takes what a call returned, and throws Error where it failed.
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(const Id& other) : id_(other.id_) { H5Iinc_ref(id_); }
  Id& operator=(Id other) {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// The text from a call that takes a buffer and its size, and returns the length.
template <class Get>
std::string text_from(const Get& get) {
  std::string text(checked(get(nullptr, 0)), '\0');
  checked(get(text.data(), text.size() + 1));
  return text;
}

Shape shape_of(const Id& space);

}  // namespace voxloupe::io::hdf5
