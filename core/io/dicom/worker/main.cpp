#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "core/io/dicom/protocol.hpp"
#include "core/io/dicom/worker/dicom_file.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

bool receive(void* out, std::size_t bytes) { return recv(STDIN_FILENO, out, bytes, MSG_WAITALL) == ssize_t(bytes); }

void send_all(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(STDIN_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) std::_Exit(EXIT_FAILURE);  // nobody is waiting any more
    bytes = bytes.subspan(count);
  }
}

void reply(std::span<const char> answer, bool failed = false) {
  const Reply header{failed ? 1U : 0U, answer.size()};
  send_all(std::as_bytes(std::span(&header, 1)));
  send_all(std::as_bytes(answer));
}

// Any exception but an Error ends the process, which the other side reports as a damaged file.
void serve(const Request& request, const std::string& path) {
  try {
    DicomFile file(path, request.task == Task::Decode);
    if (request.task == Task::Describe) return reply(describe(file));
    decode(file, request.first_frame, request.frames, [](std::span<const char> frame) { reply(frame); });
  } catch (const Error& error) {
    reply(std::string_view(error.what()), true);
  }
}

}  // namespace
}  // namespace voxloupe::io::dicom

int main() {
  using namespace voxloupe::io::dicom;
  int type = 0;
  if (socklen_t size = sizeof type; getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) != 0) {
    std::fputs("voxloupe-dicom decodes DICOM files for voxloupe, which starts it when needed.\n", stderr);
    return 2;
  }
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  reply({});
  for (Request request{}; receive(&request, sizeof request);) {
    std::string path(request.path_bytes, '\0');
    if (!receive(path.data(), path.size())) break;
    serve(request, path);
  }
  return 0;
}
