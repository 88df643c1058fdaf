#include <cstdio>

#include "core/io/dicom/protocol.hpp"
#include "core/io/dicom/worker/dicom_file.hpp"
#include "core/io/workers/channel.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

using worker::receive;
using worker::reply;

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
  if (!voxloupe::io::worker::greet()) {
    std::fputs("voxloupe-dicom decodes DICOM files for voxloupe, which starts it when needed.\n", stderr);
    return 2;
  }
  for (Request request{}; receive(&request, sizeof request);) {
    std::string path(request.path_bytes, '\0');
    if (!receive(path.data(), path.size())) break;
    serve(request, path);
  }
  return 0;
}
