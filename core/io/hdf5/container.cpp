#include "core/io/hdf5/container.hpp"

#include <fmt/format.h>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/filters.hpp"
#include "core/io/hdf5/messages.hpp"
#include "core/support/parallel.hpp"

namespace voxloupe::io::hdf5 {

Container::Container(const Path& file) : file_(absolute(file).lexically_normal()), written_(last_write_time(file)) {
  // After a symbolic link, ".." leads elsewhere than it seems to.
  if (std::error_code missing; !equivalent(file, file_, missing)) file_ = canonical(file);
}

// A worker that starts after the file has changed would give other values than those before it.
std::unique_ptr<WorkerProcess> Container::take_worker() {
  constexpr std::size_t kMostWorkers = 8;
  std::unique_lock lock(mutex_);
  for (; idle_.empty(); returned_.wait(lock)) {
    std::error_code missing;
    if (running_ < std::min(core_count(), kMostWorkers) && last_write_time(file_, missing) == written_) {
      auto started = std::make_unique<WorkerProcess>("HDF5");
      ++running_;
      return started;
    }
    if (running_ == 0) fail("the file has changed since it was opened");
  }
  std::unique_ptr<WorkerProcess> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void Container::with_worker(Request request, const std::function<void(WorkerProcess&)>& take_answer) {
  request.file = file_;
  const std::string message = packed(request);
  const std::uint64_t length = message.size();
  std::unique_ptr<WorkerProcess> worker = take_worker();
  const auto give_back = [&] {
    const std::lock_guard lock(mutex_);
    if (worker->owes_answer()) {
      --running_;
    } else {
      idle_.push_back(std::move(worker));
    }
    returned_.notify_all();
  };
  try {
    worker->ask(std::string(reinterpret_cast<const char*>(&length), sizeof length) + message);
    take_answer(*worker);
  } catch (...) {
    give_back();
    throw;
  }
  give_back();
}

template <class Answer>
Answer Container::ask(const Request& request, const std::stop_token& stop) {
  const std::string path = request.path;
  Answer answer;
  try {
    with_worker(request, [&](WorkerProcess& worker) {
      try {
        answer = unpacked<Answer>(worker.read_text(worker.await_answer(stop)));
      } catch (const nlohmann::json::exception&) {
        worker.fail_lost();
      }
    });
  } catch (const Error& error) {
    if (path.empty()) throw;
    fail("{}: {}", quote(path), error.what());
  }
  return answer;
}

Node Container::node(const std::string& path) { return ask<Node>({.task = Task::Node, .path = path}); }

Array Container::array(const std::string& path) { return ask<Array>({.task = Task::Array, .path = path}); }

std::vector<double> Container::numbers(const std::string& path) {
  return ask<std::vector<double>>({.task = Task::Numbers, .path = path});
}

Listing Container::list(std::vector<std::string> attributes, const std::stop_token& stop) {
  return ask<Listing>({.task = Task::List, .attributes = std::move(attributes)}, stop);
}

std::vector<std::string> Container::linked_files() { return ask<std::vector<std::string>>({.task = Task::Linked}); }

bool Container::read_raw_chunk(const Array& array, const Shape& first, std::span<std::byte> out) {
  std::uint32_t skipped = 0;
  std::unique_ptr<std::byte[]> buffer;
  std::span<std::byte> stored;
  with_worker({.task = Task::Chunk, .path = array.path, .first = first}, [&](WorkerProcess& worker) {
    std::uint64_t bytes = worker.await_answer({});
    if (bytes == 0) return;
    if (bytes <= sizeof skipped || bytes > 3 * room_for(out.size())) worker.fail_lost();
    worker.read(std::as_writable_bytes(std::span(&skipped, 1)));
    bytes -= sizeof skipped;
    if (!array.filters.empty() || bytes != out.size()) buffer = std::make_unique_for_overwrite<std::byte[]>(bytes);
    stored = {buffer ? buffer.get() : out.data(), bytes};
    worker.read(stored);
  });
  if (buffer) decode_chunk(array.filters, skipped, stored, out);
  return !stored.empty();
}

bool Container::read(const Array& array, const Shape& first, const Shape& size, std::span<std::byte> out) {
  try {
    if (array.raw_chunks && size == array.chunk) return read_raw_chunk(array, first, out);
    with_worker({.task = Task::Box, .path = array.path, .first = first, .size = size}, [&](WorkerProcess& worker) {
      if (worker.await_answer({}) != out.size()) worker.fail_lost();
      worker.read(out);
    });
    return true;
  } catch (const Error& error) {
    fail("the chunk at [{}] of {}: {}", fmt::join(first, ", "), quote(array.path), error.what());
  }
}

}  // namespace voxloupe::io::hdf5
