#include "core/engine/engine.hpp"

#include "core/engine/caches.hpp"

namespace voxloupe {

Engine::Engine(std::shared_ptr<Backend> backend) : backend_(std::move(backend)), caches_(std::make_unique<Caches>()) {
  if (backend_->kind() != BackendChoice::Cpu)
    host_ = std::make_unique<Engine>(choose_backend({BackendChoice::Cpu}).backend);
}

Engine::~Engine() = default;

void Engine::drop_unused() {
  caches_->textures.drop_if([](const TextureKey& key) { return key.source.expired(); });
  caches_->page_names.drop_if([](const auto& name) { return name.first.source.expired(); });
  if (!caches_->page_names.has_any([](const auto&) { return true; })) {
    caches_->pages.drop_if([](std::size_t) { return true; });
  }
  if (host_) host_->drop_unused();
}

}  // namespace voxloupe
