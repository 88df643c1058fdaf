#include <cstdio>
#include <cstring>

#include "core/io/hdf5/filters.hpp"
#include "core/io/hdf5/messages.hpp"
#include "core/io/hdf5/worker/describe.hpp"
#include "core/io/workers/channel.hpp"

namespace voxloupe::io::hdf5 {
namespace {

using Sizes = std::vector<hsize_t>;

double count_of(const Shape& shape) {
  double count = 1;
  for (const std::int64_t size : shape) count *= double(size);
  return count;
}

/// Answers for one file.
class Server {
 public:
  explicit Server(const Path& file) : files_(file) {}

  void serve(const Request& request) {
    allow_for(0);
    switch (request.task) {
      case Task::Node:
        return worker::reply(packed(node(request.path)));
      case Task::Array:
        return worker::reply(packed(opened(request.path).array));
      case Task::List:
        return worker::reply(packed(list_arrays(files_, request.attributes)));
      case Task::Numbers:
        return worker::reply(packed(numbers(opened(request.path))));
      case Task::Linked:
        return worker::reply(packed(files_.linked()));
      case Task::Chunk:
        return send_chunk(opened(request.path), request.first);
      case Task::Box:
        return send_box(opened(request.path), request.first, request.size);
    }
  }

 private:
  const OpenArray& opened(const std::string& path) {
    constexpr std::size_t kMostOpen = 64;
    if (!arrays_.contains(path)) {
      if (arrays_.size() >= kMostOpen) arrays_.clear();
      arrays_.emplace(path, open_array(files_, path));
    }
    return arrays_.at(path);
  }

  Node node(const std::string& path) {
    const std::optional<Object> object = files_.find(path);
    if (!object) return {};
    if (H5Iget_type(object->id) != H5I_GROUP) return {Node::Kind::Dataset, all_attributes(object->id)};
    return {Node::Kind::Group, all_attributes(object->id), members_of(object->id)};
  }

  static std::vector<double> numbers(const OpenArray& open) {
    constexpr double kMostNumbers = 1 << 24;
    const double count = count_of(open.array.shape);
    if (count > kMostNumbers || open.array.element.scalars != 1) fail("it should be a short list of numbers");
    allow_for(8 * count);
    std::vector<double> values(static_cast<std::size_t>(count));
    if (count > 0) checked(H5Dread(open.dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  // For a chunk that was never written, some versions of the library fail, and only the cause tells that from damage.
  void send_chunk(const OpenArray& open, const Shape& first) {
    const Sizes corner(first.begin(), first.end());
    hsize_t bytes = 0;
    if (H5Dget_chunk_storage_size(open.dataset, corner.data(), &bytes) < 0) {
      const std::string cause = library_cause();
      if (cause.find("chunk storage is not allocated") == std::string::npos) fail("{}", cause);
      bytes = 0;
    }
    if (bytes == 0) return worker::reply({});
    if (bytes > 2 * room_for(std::size_t(count_of(open.array.chunk)) * open.array.element.bytes())) {
      fail("it is damaged: it claims to take {} bytes", bytes);
    }
    allow_for(double(bytes));
    std::uint32_t skipped = 0;
    buffer_.resize(std::max<std::size_t>(buffer_.size(), sizeof skipped + bytes));
    checked(H5Dread_chunk(open.dataset, H5P_DEFAULT, corner.data(), &skipped, &buffer_[sizeof skipped]));
    std::memcpy(buffer_.data(), &skipped, sizeof skipped);
    worker::reply({buffer_.data(), sizeof skipped + bytes});
  }

  void send_box(const OpenArray& open, const Shape& first, const Shape& size) {
    const std::size_t bytes = std::size_t(count_of(size)) * open.array.element.bytes();
    allow_for(double(bytes));
    const Sizes corner(first.begin(), first.end());
    const Sizes whole(size.begin(), size.end());
    Sizes inside = whole;
    for (std::size_t i = 0; i < size.size(); ++i) inside[i] = std::min(size[i], open.array.shape.at(i) - first[i]);
    const Id from(H5Dget_space(open.dataset));
    const Id to(H5Screate_simple(int(whole.size()), whole.data(), nullptr));
    checked(H5Sselect_hyperslab(from, H5S_SELECT_SET, corner.data(), nullptr, inside.data(), nullptr));
    checked(H5Sselect_hyperslab(to, H5S_SELECT_SET, Sizes(size.size()).data(), nullptr, inside.data(), nullptr));
    buffer_.assign(bytes, 0);
    checked(H5Dread(open.dataset, open.type, to, from, H5P_DEFAULT, buffer_.data()));
    worker::reply(buffer_);
  }

  Files files_;
  std::map<std::string, OpenArray> arrays_;
  std::vector<char> buffer_;
};

}  // namespace
}  // namespace voxloupe::io::hdf5

// Any exception but an Error ends the process, which the other side reports as a damaged file.
int main() {
  using namespace voxloupe::io;
  if (!worker::greet()) {
    std::fputs("voxloupe-hdf5 reads HDF5 files for voxloupe, which starts it when needed.\n", stderr);
    return 2;
  }
  hdf5::start_library();
  std::optional<hdf5::Server> server;
  for (std::uint64_t bytes = 0; worker::receive(&bytes, sizeof bytes);) {
    std::string message(bytes, '\0');
    if (!worker::receive(message.data(), message.size())) break;
    const auto request = hdf5::unpacked<hdf5::Request>(message);
    if (!server) server.emplace(request.file);
    try {
      server->serve(request);
    } catch (const voxloupe::Error& error) {
      worker::reply(std::string_view(error.what()), true);
    }
  }
  std::_Exit(0);
}
