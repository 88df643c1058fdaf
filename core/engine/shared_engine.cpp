#include "core/engine/shared_engine.hpp"

namespace voxloupe {

std::shared_ptr<Engine> SharedEngine::get() {
  const std::scoped_lock lock(starting_);
  if (!started()) set(choose_backend(options_));
  return started();
}

std::shared_ptr<Engine> SharedEngine::started() const {
  const std::scoped_lock lock(mutex_);
  return engine_;
}

std::string SharedEngine::why_not_cuda() const {
  const std::scoped_lock lock(mutex_);
  return why_not_cuda_;
}

void SharedEngine::change_to_cpu(const std::string& reason) {
  set({choose_backend({.choice = BackendChoice::Cpu}).backend, reason});
}

void SharedEngine::set(const ChosenBackend& chosen) {
  auto engine = std::make_shared<Engine>(chosen.backend);
  const std::scoped_lock lock(mutex_);
  why_not_cuda_ = chosen.why_not_cuda;
  engine_.swap(engine);
}

}  // namespace voxloupe
