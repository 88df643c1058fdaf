#include "core/engine/engine.hpp"

#include "core/engine/caches.hpp"

namespace voxloupe {

Engine::Engine(std::shared_ptr<Backend> backend) : backend_(std::move(backend)), caches_(std::make_unique<Caches>()) {}

Engine::~Engine() = default;

}  // namespace voxloupe
