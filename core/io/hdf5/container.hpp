#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "core/io/hdf5/protocol.hpp"
#include "core/io/workers/process.hpp"

namespace voxloupe::io::hdf5 {

/// An open HDF5 file, which a few workers read for any threads. The Errors for a path name it.
class Container {
 public:
  explicit Container(const Path& file);

  const Path& file() const { return file_; }

  Node node(const std::string& path);
  /// Throws Error where the path leads to no array of numbers that can be read.
  Array array(const std::string& path);
  /// All values of a small array.
  std::vector<double> numbers(const std::string& path);
  /// The arrays of numbers at any depth, each with those of `attributes` that it has.
  Listing list(std::vector<std::string> attributes, const std::stop_token& stop);
  /// The other files that links have led to.
  std::vector<std::string> linked_files();

  /// Decodes the box of `size` at `first`. Returns false where it is a chunk that was never written.
  bool read(const Array& array, const Shape& first, const Shape& size, std::span<std::byte> out);

 private:
  template <class Answer>
  Answer ask(const Request& request, const std::stop_token& stop = {});
  void with_worker(Request request, const std::function<void(WorkerProcess&)>& take_answer);
  std::unique_ptr<WorkerProcess> take_worker();
  bool read_raw_chunk(const Array& array, const Shape& first, std::span<std::byte> out);

  Path file_;
  std::filesystem::file_time_type written_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
  std::size_t running_ = 0;
};

using ContainerPtr = std::shared_ptr<Container>;

}  // namespace voxloupe::io::hdf5
