#include "viewer/pictures/voxel_loader.hpp"

#include "core/support/failure.hpp"
#include "core/support/letters.hpp"

namespace voxloupe {
namespace {

/// While time plays, the texture that is there is not thrown away for each frame that passes.
constexpr std::chrono::milliseconds kTexturePause{150};
constexpr std::chrono::seconds kBrickRetryPause{3};

/// Returns why the task has failed, or nothing.
std::string outcome_of(Task<bool>& task) {
  try {
    task.take();
    return "";
  } catch (const std::exception& error) {
    return sentence_of(error);
  }
}

}  // namespace

bool VoxelLoader::update(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures) {
  const bool has_textures = update_textures(engine, pictures);
  return update_bricks(engine, pictures) || has_textures;
}

bool VoxelLoader::update_textures(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures) {
  const auto is_awaited = [&](const std::vector<TextureKey>& textures) {
    return std::ranges::any_of(pictures, [&](const Picture& picture) { return picture.plan.awaited == textures; });
  };
  std::erase_if(failures_, [&](const auto& failure) { return !is_awaited(failure.first); });
  if (texture_task_.done()) {
    if (const std::string failure = outcome_of(texture_task_); !failure.empty())
      failures_.emplace_back(loading_, failure);
    return true;
  }
  if (texture_task_ && is_awaited(loading_)) return false;
  texture_task_ = {};
  const auto next = std::ranges::find_if(pictures, [&](const Picture& picture) { return is_coming(picture.plan, {}); });
  if (next == pictures.end()) return false;
  loading_ = next->plan.awaited;
  texture_task_ = executor_.submit({Priority::File, "texture", kTexturePause},
                                   [engine, request = next->request](const Progress& progress) {
                                     load_awaited(*engine, request, progress);
                                     return true;
                                   });
  return false;
}

bool VoxelLoader::update_bricks(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures) {
  const auto requests_where = [&](auto wanted) {
    std::vector<PictureRequest> requests;
    for (const Picture& picture : pictures) {
      if (wanted(picture.detail)) requests.push_back(picture.request);
    }
    return requests;
  };
  const auto load = [&](std::vector<PictureRequest> requests, bool retries) {
    return executor_.submit({.priority = Priority::File, .delay = retries ? kBrickRetryPause : Clock::duration{}},
                            [engine, requests = std::move(requests), retries](const Progress& progress) {
                              for (const PictureRequest& request : requests)
                                load_missed(*engine, request, retries, progress.stop);
                              return true;
                            });
  };
  bool ended = false;
  for (Task<bool>* task : {&brick_task_, &retry_task_}) {
    if (!task->done()) continue;
    brick_failure_ = outcome_of(*task);
    ended = true;
  }

  // A read that stalls must not hold up the next file's bricks.
  std::vector<LayerId> layers;
  for (const Picture& picture : pictures) {
    for (const Layer& layer : scene_of(picture.request).layers) layers.push_back(layer.id);
  }
  if (!std::ranges::all_of(brick_layers_, [&](LayerId id) { return std::ranges::count(layers, id) > 0; })) {
    brick_task_ = {};
    retry_task_ = {};
    brick_failure_.clear();
  }
  brick_layers_ = layers;

  const bool stuck = !brick_failure_.empty();
  if (auto lacking = requests_where([](const Detail& detail) { return !detail.settled; });
      !brick_task_ && !stuck && !lacking.empty())
    brick_task_ = load(std::move(lacking), false);
  auto failed =
      requests_where([&](const Detail& detail) { return !detail.failure.empty() || (stuck && !detail.settled); });
  if (!retry_task_ && !failed.empty()) retry_task_ = load(std::move(failed), true);
  return ended;
}

const std::string* VoxelLoader::failure_of(const PicturePlan& plan) const {
  const auto found = std::ranges::find(failures_, plan.awaited, [](const auto& failure) { return failure.first; });
  return found == failures_.end() ? nullptr : &found->second;
}

bool VoxelLoader::is_coming(const PicturePlan& plan, const Detail& detail) const {
  return (!plan.awaited.empty() && !failure_of(plan)) || (!detail.settled && brick_failure_.empty());
}

std::string VoxelLoader::caption(const PicturePlan& plan, const Detail& detail) const {
  if (!plan.awaited.empty()) {
    if (const std::string* failure = failure_of(plan)) return "Only a draft: " + *failure;
    const double done = plan.awaited == loading_ ? std::max(texture_task_.fraction(), 0.0) : 0;
    return fmt::format("A draft; reading all voxels, {:.0f}%", 100 * done);
  }
  std::string words = detail.levels_text();
  const auto add = [&](const std::string& more) { words += (words.empty() ? "" : "; ") + more; };
  if (detail.missing_bricks > 0)
    add(brick_failure_.empty() ? fmt::format("loading {} bricks", detail.missing_bricks) : brick_failure_);
  return capitalized(words);
}

}  // namespace voxloupe
