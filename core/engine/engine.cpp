#include "core/engine/engine.hpp"

#include "core/engine/caches.hpp"

namespace voxloupe {

Engine::Engine(std::shared_ptr<Backend> backend) : backend_(std::move(backend)), caches_(std::make_unique<Caches>()) {}

Engine::~Engine() = default;

void Engine::drop_unused() {
  caches_->textures.drop_if([](const TextureKey& key) { return key.source.expired(); });
}

}  // namespace voxloupe
