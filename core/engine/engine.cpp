#include "core/engine/engine.hpp"

#include "core/engine/residency.hpp"

namespace voxloupe {

Engine::Engine(std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)),
      caches_(std::make_unique<Caches>()),
      residency_(std::make_unique<Residency>(*backend_)) {
  if (backend_->kind() != BackendChoice::Cpu)
    host_ = std::make_unique<Engine>(choose_backend({BackendChoice::Cpu}).backend);
}

Engine::~Engine() = default;

void Engine::drop_unused() {
  caches_->nonfinite_masks.drop_if([](const auto& key) { return key.first.source.expired(); });
  residency_->drop_unused();
  if (host_) host_->drop_unused();
}

}  // namespace voxloupe
