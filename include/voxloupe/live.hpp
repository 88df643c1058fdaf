#pragma once

// Shows a running program's array in `voxloupe --listen`. This file stands alone, and needs C++17 and Linux.
//
//   voxloupe::live::show("phi", d_phi, {nx, ny, nz});
//
// Device memory needs nvcc, or <cuda_runtime_api.h> before this file. SPDX-License-Identifier: MIT

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>

struct CUstream_st;
struct __half;

namespace voxloupe::live {

enum class Type : std::uint32_t { U8, I8, U16, I16, F16, F32, U32, I32, U64, I64, F64 };

/// In voxels. In memory, channels are fastest, then x, y and z.
struct Size {
  template <class X, class Y, class Z = int>
  Size(X width, Y height, Z depth = 1) : x(std::int64_t(width)), y(std::int64_t(height)), z(std::int64_t(depth)) {}
  std::int64_t x, y, z;
};

struct Options {
  CUstream_st* stream = nullptr;  // the cudaStream_t whose work must end before the voxels are read
  std::size_t row_pitch = 0;      // bytes from row to row; 0 for no gap
  std::size_t slice_pitch = 0;    // bytes from slice to slice; 0 for no gap after the rows
  std::array<double, 3> spacing{1, 1, 1};
  std::optional<std::int64_t> step{};  // this push's number in the history; otherwise the pushes are counted
  bool pausable = false;               // lets the window pause the program in this call, until the user goes on
};

/// True once the voxels are taken, and may be overwritten.
struct Result {
  std::string reason;  // why they were not
  explicit operator bool() const { return reason.empty(); }
};

// Nothing in `detail` is promised. The messages are, as docs/live.md gives them.
namespace detail {

enum class Kind : std::uint16_t { Offer = 1, Grant, Done, Refusal, StepOffer = 16, Resume };
constexpr std::size_t kLongestName = 255;
constexpr std::size_t kMostBuffers = 64;

struct Head {
  Kind kind() const { return Kind(code); }
  std::array<char, 4> magic{'V', 'X', 'L', 'P'};
  std::uint16_t version = 1, code = 0;
};
inline Head head(Kind kind) { return {Head{}.magic, Head{}.version, std::uint16_t(kind)}; }

/// The name follows it.
struct Offer {
  Head head = detail::head(Kind::Offer);
  std::uint32_t x = 0, y = 0, z = 0, channels = 1, frames = 1, type = 0, complex = 0, reserved = 0;
  std::array<double, 3> spacing{};
  std::array<char, 16> gpu{};  // the UUID of the GPU that has the voxels; zeros ask for shared memory
};

/// Lies between the offer and the name in a StepOffer.
struct Step {
  std::int64_t number = 0;
  std::uint32_t numbered = 0, pausable = 0;
};

/// Shared memory comes with it as a file descriptor.
struct Grant {
  Head head = detail::head(Kind::Grant);
  std::uint32_t buffer = 0, on_gpu = 0;
  std::uint64_t kept = 0, bytes = 0;  // a bit for each buffer that is still what it was; the buffer's length
  std::array<char, 64> handle{};      // a cudaIpcMemHandle_t
};
static_assert(sizeof(Offer) == 80 && sizeof(Step) == 16 && sizeof(Grant) == 96);

inline std::string socket_path() {
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  if (runtime != nullptr && *runtime == '/') return runtime + std::string("/voxloupe/live");
  return "/tmp/voxloupe-" + std::to_string(geteuid()) + "/live";
}

/// With an empty path where `path` is too long.
inline sockaddr_un address_of(const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() < sizeof address.sun_path) path.copy(address.sun_path, path.size());
  return address;
}

inline bool is_own_user(int socket) {
  std::array<std::uint32_t, 3> peer{};  // a ucred, which needs _GNU_SOURCE
  socklen_t length = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer[1] == geteuid();
}

/// One of the viewer's buffers.
struct Mapping {
  void* address = nullptr;
  std::uint64_t tag = 0;  // the length of shared memory, or the CUDA context
  void (*release)(const Mapping&) = nullptr;
};

/// The process's connection. It is never destroyed, since CUDA may end first.
struct Link {
  std::mutex mutex;
  int socket = -1, memory = -1;  // `memory` is the latest grant's file
  pid_t process = 0;
  bool overdue = false, without_ipc = false, without_steps = false;
  std::array<Mapping, kMostBuffers> mappings{};

  static Link& get() {
    static Link& link = *new Link;
    return link;
  }

  void keep(std::uint64_t kept) {
    for (std::size_t i = 0; i < mappings.size(); ++i) {
      if ((kept >> i & 1) != 0) continue;
      if (mappings[i].release != nullptr && process == getpid()) mappings[i].release(mappings[i]);
      mappings[i] = {};
    }
  }

  Result hang_up(const std::string& reason) {
    keep(0);
    if (socket >= 0) close(socket);
    socket = -1;
    overdue = without_ipc = without_steps = false;
    return {reason};
  }

  bool answers_within(std::chrono::milliseconds time) const {
    const auto deadline = std::chrono::steady_clock::now() + time;
    for (pollfd wanted{socket, POLLIN, 0};;) {
      const int ready = poll(&wanted, 1, time.count() > 0 ? int(time.count()) : 0);
      if (ready >= 0 || errno != EINTR) return ready > 0;
      time = std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    }
  }

  Result connect() {
    const std::string path = socket_path();
    const sockaddr_un address = address_of(path);
    if (*address.sun_path == 0) return {path + " is too long for a socket"};
    process = getpid();
    socket = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      return hang_up("no viewer listens at " + path + "; start one with voxloupe --listen");
    }
    return is_own_user(socket) ? Result{} : hang_up(path + " belongs to another user");
  }

  /// A viewer that has stopped costs one call its patience. The next ones fail at once, until it stirs.
  Result ask(const std::string& offer, Grant& grant) {
    if (overdue && process == getpid() && !answers_within({})) return {"the viewer does not answer"};
    if (overdue || process != getpid()) hang_up("");
    const bool fresh = socket < 0;
    if (Result connected = fresh ? connect() : Result{}; !connected) return connected;
    const bool sent = send(socket, offer.data(), offer.size(), MSG_NOSIGNAL) >= 0;
    overdue = sent && !answers_within(std::chrono::seconds(3));
    if (overdue) return {"the viewer does not answer"};

    std::array<char, 1024> reply{};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
    iovec part{reply.data(), reply.size() - 1};
    msghdr message{nullptr, 0, &part, 1, control, sizeof control, 0};
    const ssize_t length = sent ? recvmsg(socket, &message, MSG_CMSG_CLOEXEC) : 0;
    if (length <= 0) {
      const Result gone = hang_up("the viewer has gone");
      return fresh ? gone : ask(offer, grant);  // another may have taken its place
    }
    if (const cmsghdr* file = CMSG_FIRSTHDR(&message)) std::memcpy(&memory, CMSG_DATA(file), sizeof memory);
    std::memcpy(static_cast<void*>(&grant), reply.data(), sizeof grant);
    if (grant.head.kind() == Kind::Refusal) return hang_up("the viewer refused it: " + std::string(&reply[8]));
    const bool sound = length == sizeof grant && grant.head.kind() == Kind::Grant && grant.buffer < kMostBuffers;
    if (!sound) return hang_up("the viewer's answer makes no sense");
    keep(grant.kept);
    return {};
  }

  /// Waits for as long as the user has the program paused. A viewer that has gone holds nothing up.
  void await_resume() {
    for (pollfd wanted{socket, POLLIN, 0}; poll(&wanted, 1, -1) < 0 && errno == EINTR;) continue;
    Head reply;
    if (recv(socket, &reply, sizeof reply, 0) != sizeof reply || reply.kind() != Kind::Resume) hang_up("");
  }

  /// `open` maps a buffer on the GPU. `copy` fills a buffer, and is given the file of one in shared memory.
  template <class Open, class Copy>
  Result push(const std::string& name, Offer offer, Step step, std::size_t bytes, const Open& open, const Copy& copy) {
    if (without_ipc) offer.gpu = {};
    Grant grant;
    if (without_steps) step = {};
    const bool stepped = step.numbered != 0 || step.pausable != 0;
    offer.head = head(stepped ? Kind::StepOffer : Kind::Offer);
    const std::string between(reinterpret_cast<const char*>(&step), stepped ? sizeof step : 0);
    Result result = ask(std::string(reinterpret_cast<const char*>(&offer), sizeof offer) + between + name, grant);
    if (stepped && grant.head.kind() == Kind::Refusal) {
      without_steps = true;  // the first release's viewer knows none
      return push(name, offer, step, bytes, open, copy);
    }
    if (result && grant.bytes < bytes) result = hang_up("the viewer's buffer is too small");
    if (result && grant.on_gpu != 0 && !open(grant, mappings[grant.buffer])) {
      if (without_ipc) return hang_up("the viewer's answer makes no sense");
      without_ipc = true;
      return push(name, offer, step, bytes, open, copy);
    }
    if (result && mappings[grant.buffer].address == nullptr) {
      void* address = mmap(nullptr, grant.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, memory, 0);
      if (address == MAP_FAILED) result = hang_up("the viewer's shared memory cannot be mapped");
      if (result) mappings[grant.buffer] = {address, grant.bytes, [](const Mapping& m) { munmap(m.address, m.tag); }};
    }
    if (result) result = copy(static_cast<char*>(mappings[grant.buffer].address), memory);
    if (memory >= 0) close(memory);
    memory = -1;
    const Head done = head(Kind::Done);
    if (result && send(socket, &done, sizeof done, MSG_NOSIGNAL) < 0) return hang_up("the viewer has gone");
    if (result && step.pausable != 0) await_resume();
    return result;
  }
};

/// The arguments of a call, checked and completed.
struct Shape {
  Shape(Type type, int channels, Size size, const Options& options) {
    constexpr std::array<std::size_t, 11> kBytes{1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 8};
    for (const std::int64_t count : {size.x, size.y, size.z, std::int64_t(channels)}) {
      if (count < 1 || count > INT32_MAX) problem = {"each size, and the channels, must be from 1 to 2^31 - 1"};
    }
    if (std::size_t(type) >= kBytes.size()) problem = {"there is no such type"};
    if (!problem) return;
    offer.x = std::uint32_t(size.x), offer.y = std::uint32_t(size.y), offer.z = std::uint32_t(size.z);
    offer.channels = std::uint32_t(channels), offer.type = std::uint32_t(type), offer.spacing = options.spacing;
    step = {options.step.value_or(0), options.step.has_value(), options.pausable};
    row = kBytes[offer.type] * offer.channels * offer.x;
    bytes = row * offer.y * offer.z;  // a size that overflows is one that the viewer refuses
    row_pitch = options.row_pitch != 0 ? options.row_pitch : row;
    slice_pitch = options.slice_pitch != 0 ? options.slice_pitch : row_pitch * offer.y;
    if (row_pitch < row || slice_pitch < row_pitch * offer.y) problem = {"a pitch is too small; pitches are in bytes"};
  }

  Result problem;
  Offer offer;
  Step step;
  std::size_t row = 0, bytes = 0, row_pitch = 0, slice_pitch = 0;
};

inline Result show_host(const std::string& name, const void* voxels, const Shape& shape) {
  const auto copy = [&, from = static_cast<const char*>(voxels)](char* to, int memory) -> Result {
    // The kernel reports an address that memcpy would crash on.
    if (pwrite(memory, from, 1, 0) != 1)
      return {"it is not host memory, and CUDA has failed, or was not included before live.hpp"};
    for (std::size_t z = 0; z < shape.offer.z; ++z) {
      for (std::size_t y = 0; y < shape.offer.y; ++y, to += shape.row) {
        std::memcpy(to, from + z * shape.slice_pitch + y * shape.row_pitch, shape.row);
      }
    }
    return {};
  };
  const auto open = [](const Grant&, Mapping&) { return false; };
  const std::lock_guard<std::mutex> lock(Link::get().mutex);
  return Link::get().push(name, shape.offer, shape.step, shape.bytes, open, copy);
}

/// A number, or a vector with a member x, such as float4.
template <class T, class = void>
struct ScalarOf : std::remove_cv<T> {};
template <class T>
struct ScalarOf<T, std::enable_if_t<std::is_class_v<T> && !std::is_same_v<T, __half>>>
    : std::remove_cv<decltype(T::x)> {};

template <class T>
constexpr Type type_of() {
  static_assert(std::is_same_v<T, __half> || (std::is_arithmetic_v<T> && sizeof(T) <= 8), "give a Type and channels");
  if (!std::is_integral_v<T>) return sizeof(T) == 2 ? Type::F16 : sizeof(T) == 4 ? Type::F32 : Type::F64;
  const Type unsigned_type = sizeof(T) == 1   ? Type::U8
                             : sizeof(T) == 2 ? Type::U16
                             : sizeof(T) == 4 ? Type::U32
                                              : Type::U64;
  return Type(std::uint32_t(unsigned_type) + (std::is_signed_v<T> ? 1 : 0));
}

}  // namespace detail

// What depends on how a file is compiled has a name of its own for each way, so that the linker keeps them apart.
#if !defined(CUDART_VERSION)
inline namespace on_host {
#elif defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
inline namespace on_cuda_per_thread {
#else
inline namespace on_cuda {
#endif

#ifdef CUDART_VERSION
namespace device_detail {

/// Leaves no error behind for the program's own checks to find.
inline Result checked(cudaError_t status) {
  if (status == cudaSuccess) return {};
  cudaGetLastError();
  return {std::string("CUDA failed: ") + cudaGetErrorString(status)};
}

/// Differs after cudaDeviceReset, which takes the mappings with it.
inline std::uint64_t context() {
  unsigned long long id = 0;
  checked(cudaStreamGetId(cudaStreamLegacy, &id));
  return id;
}

inline bool open(const detail::Grant& grant, detail::Mapping& mapping) {
  if (mapping.address != nullptr && mapping.tag == context()) return true;
  cudaIpcMemHandle_t handle;
  std::memcpy(&handle, grant.handle.data(), sizeof handle);
  mapping = {};
  void* address = nullptr;
  if (!checked(cudaIpcOpenMemHandle(&address, handle, cudaIpcMemLazyEnablePeerAccess))) return false;
  mapping = {address, context(), [](const detail::Mapping& old) {
               if (old.tag == context()) checked(cudaIpcCloseMemHandle(old.address));
             }};
  return true;
}

/// `enqueue` starts the copy to a pointer, on the current device.
template <class Enqueue>
Result show(const std::string& name, detail::Shape shape, cudaStream_t stream, const Enqueue& enqueue) {
  cudaStreamCaptureStatus capture{};
  if (Result asked = checked(cudaStreamIsCapturing(stream, &capture)); !asked) return asked;
  if (capture != cudaStreamCaptureStatusNone) return {"the stream is being captured into a graph"};
  const std::lock_guard<std::mutex> lock(detail::Link::get().mutex);
  static std::array<std::array<char, 16>, 64> uuids{};  // asking takes milliseconds
  int device = 0;
  checked(cudaGetDevice(&device));
  std::array<char, 16>& uuid = uuids[std::size_t(device) % uuids.size()];
  if (cudaDeviceProp all; uuid == shape.offer.gpu && checked(cudaGetDeviceProperties(&all, device))) {
    std::memcpy(uuid.data(), &all.uuid, uuid.size());
  }
  shape.offer.gpu = uuid;
  return detail::Link::get().push(name, shape.offer, shape.step, shape.bytes, open, [&](char* to, int) {
    const Result queued = checked(enqueue(to));
    const Result ended = checked(cudaStreamSynchronize(stream));
    return queued ? ended : queued;
  });
}

inline cudaError_t copy_pitched(char* to, const char* from, const detail::Shape& shape, cudaStream_t stream) {
  const std::size_t rows = shape.offer.y, slice = shape.row * rows;
  if (shape.slice_pitch == slice) return cudaMemcpyAsync(to, from, shape.bytes, cudaMemcpyDefault, stream);
  // CUDA takes the distance between slices in whole rows, so any other goes slice by slice.
  const std::size_t depth = shape.slice_pitch % shape.row_pitch == 0 ? shape.offer.z : 1;
  cudaError_t status = cudaSuccess;
  for (std::size_t z = 0; z < shape.offer.z && status == cudaSuccess; z += depth) {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<char*>(from) + z * shape.slice_pitch, shape.row_pitch, shape.row,
                   shape.slice_pitch / shape.row_pitch};
    copy.dstPtr = {to + z * slice, shape.row, shape.row, rows};
    copy.extent = {shape.row, rows, depth};
    copy.kind = cudaMemcpyDefault;
    status = cudaMemcpy3DAsync(&copy, stream);
  }
  return status;
}

}  // namespace device_detail

/// Shows an array of the current device. The pitches are not used.
inline Result show(const std::string& name, cudaArray_const_t array, const Options& options = {}) {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  const auto source = const_cast<cudaArray_t>(array);
  if (Result known = device_detail::checked(cudaArrayGetInfo(&format, &extent, &flags, source)); !known) return known;
  if (format.f > cudaChannelFormatKindFloat) return {"the array holds no plain integers or floats"};
  Type type = format.x == 8 ? Type::U8 : format.x == 16 ? Type::U16 : Type::U32;
  if (format.f == cudaChannelFormatKindSigned) type = Type(std::uint32_t(type) + 1);
  if (format.f == cudaChannelFormatKindFloat) type = format.x == 16 ? Type::F16 : Type::F32;
  extent = {extent.width, extent.height != 0 ? extent.height : 1, extent.depth != 0 ? extent.depth : 1};
  const detail::Shape shape(type, (format.x + format.y + format.z + format.w) / format.x,
                            {extent.width, extent.height, extent.depth},
                            {nullptr, 0, 0, options.spacing, options.step, options.pausable});
  return device_detail::show(name, shape, options.stream, [&](char* to) {
    cudaMemcpy3DParms copy{};
    copy.srcArray = source;
    copy.dstPtr = {to, shape.row, extent.width, extent.height};
    copy.extent = extent;
    copy.kind = cudaMemcpyDefault;
    return cudaMemcpy3DAsync(&copy, options.stream);
  });
}
#endif

/// Shows voxels in host, device or managed memory. The same name updates the same layer. Any thread may call it.
inline Result show(const std::string& name, const void* voxels, Type type, int channels, Size size,
                   const Options& options = {}) {
  const detail::Shape shape(type, channels, size, options);
  if (!shape.problem) return shape.problem;
  if (voxels == nullptr) return {"the pointer to the voxels is null"};
#ifdef CUDART_VERSION
  using device_detail::checked;
  cudaPointerAttributes place{};
  if (checked(cudaPointerGetAttributes(&place, voxels)) && place.type != cudaMemoryTypeUnregistered) {
    int current = place.device;
    checked(cudaGetDevice(&current));
    const bool elsewhere = place.type == cudaMemoryTypeDevice && place.device != current;
    if (elsewhere) checked(cudaSetDevice(place.device));
    Result result = device_detail::show(name, shape, options.stream, [&](char* to) {
      return device_detail::copy_pitched(to, static_cast<const char*>(voxels), shape, options.stream);
    });
    if (elsewhere) checked(cudaSetDevice(current));
    return result;
  }
#endif
  return detail::show_host(name, voxels, shape);
}

/// The same, with the type and the channels of a number, a __half or a vector such as float4.
template <class Voxel>
Result show(const std::string& name, const Voxel* voxels, Size size, const Options& options = {}) {
  using Scalar = typename detail::ScalarOf<Voxel>::type;
  constexpr std::size_t kScalarBytes = sizeof(Scalar);
  return show(name, voxels, detail::type_of<Scalar>(), int(sizeof(Voxel) / kScalarBytes), size, options);
}

}  // namespace on_host, on_cuda or on_cuda_per_thread
}  // namespace voxloupe::live
