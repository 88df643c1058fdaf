#include "viewer/pictures/level_loader.hpp"

#include "core/support/failure.hpp"

namespace voxloupe {
namespace {

/// While a crop box is dragged or time plays, the level that is there is not thrown away for each one that passes.
constexpr std::chrono::milliseconds kLevelPause{150};

}  // namespace

bool LevelLoader::update(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures) {
  const auto is_awaited = [&](const std::vector<TextureKey>& textures) {
    return std::ranges::any_of(pictures, [&](const Picture& picture) { return picture.plan.awaited == textures; });
  };
  std::erase_if(failures_, [&](const auto& failure) { return !is_awaited(failure.first); });
  if (task_.done()) {
    try {
      task_.take();
    } catch (const std::exception& error) {
      failures_.emplace_back(loading_, sentence_of(error));
    }
    return true;
  }
  if (task_ && is_awaited(loading_)) return false;
  task_ = {};
  const auto next = std::ranges::find_if(pictures, [&](const Picture& picture) { return is_coming(picture.plan); });
  if (next == pictures.end()) return false;
  loading_ = next->plan.awaited;
  task_ = executor_.submit({Priority::File, "level", kLevelPause},
                           [engine, request = next->request](const Progress& progress) {
                             load_levels(*engine, request, progress);
                             return true;
                           });
  return false;
}

const std::string* LevelLoader::failure_of(const PicturePlan& plan) const {
  const auto found = std::ranges::find(failures_, plan.awaited, [](const auto& failure) { return failure.first; });
  return found == failures_.end() ? nullptr : &found->second;
}

std::string LevelLoader::caption(const PicturePlan& plan) const {
  if (plan.awaited.empty()) return plan.level;
  if (const std::string* failure = failure_of(plan)) return "Only a draft: " + *failure;
  const double done = plan.awaited == loading_ ? std::max(task_.fraction(), 0.0) : 0;
  return fmt::format("A draft; reading all voxels, {:.0f}%", 100 * done);
}

}  // namespace voxloupe
