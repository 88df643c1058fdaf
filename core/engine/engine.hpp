#pragma once

#include <cstdint>
#include <memory>

#include "core/backend/backend.hpp"

namespace voxloupe {

struct Caches;
class Residency;

/// A back end, and what has been prepared on it: textures, macrocell ranges, distance maps and tables, each keyed by
/// its inputs and dropped with its volume. The functions of core/engine may be called on one Engine from several
/// threads.
class Engine {
 public:
  explicit Engine(std::shared_ptr<Backend> backend);
  ~Engine();

  Backend& backend() const { return *backend_; }
  Caches& caches() const { return *caches_; }
  Residency& residency() const { return *residency_; }
  /// The engine on the CPU that applies operations to what this one cannot hold. It may be this one.
  Engine& host() { return host_ ? *host_ : *this; }
  /// Frees what was prepared for volumes that are gone. Drawing does the same by itself.
  void drop_unused();

 private:
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Caches> caches_;
  std::unique_ptr<Residency> residency_;
  std::unique_ptr<Engine> host_;
};

/// Where a picture goes: premultiplied RGBA, 8 bits each, red first, row 0 on top, without gaps. Every pixel is
/// written.
struct Target {
  std::uint32_t* pixels;
  /// Whether that is a device pointer, such as a mapped pixel buffer's. Either kind holds the picture on return. To the
  /// CPU back end they are the same.
  bool on_device = false;
  /// For a 3D picture, memory of the same kind that takes the depth at which each ray became half opaque, as
  /// CameraFrame::project gives it. It is infinite where a ray never did, and in a picture of MIPs alone.
  float* depths = nullptr;
};

}  // namespace voxloupe
