#include "core/io/save.hpp"
#include "viewer/control/controller.hpp"
#include "viewer/control/pushes.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe {
namespace {

/// The frames of several volumes of one shape, one after another.
class JoinedFrames final : public VoxelSource {
 public:
  explicit JoinedFrames(std::vector<Timelines::Voxels> parts) : parts_(std::move(parts)) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const int each = parts_.front().volume.frames;
    parts_[frame / each].volume.source->read(box, frame % each, out);
  }

 private:
  std::vector<Timelines::Voxels> parts_;
};

/// Searches each frame of a push in turn.
std::optional<FoundVoxel> origin_in_push(const Volume& bad, const std::optional<Volume>& before,
                                         const Progress& progress) {
  for (int frame = 0; frame < bad.frames; ++frame) {
    const Layer earlier{before.value_or(bad), frame};
    if (auto found = fault_origin({bad, frame}, before ? &earlier : nullptr, progress)) return found;
  }
  return std::nullopt;
}

std::string value_at(const Volume& volume, const FoundVoxel& found) {
  return value_text({{volume, found.frame.value_or(0)}, found.voxel});
}

}  // namespace

const Feed* Controller::history_of(const Layer& layer) const {
  const auto feed = feeds_.find(layer.data->id);
  return feed != feeds_.end() && feed->second.timeline ? &feed->second : nullptr;
}

std::shared_ptr<const Timeline> Controller::timeline(const Layer& layer) {
  const Feed* feed = history_of(layer);
  return feed != nullptr ? feed->timeline : timelines_.of_frames(layer);
}

std::vector<Timelines::Voxels> Controller::kept_voxels(const Layer& layer) const {
  std::vector<Timelines::Voxels> all;
  if (history_of(layer) == nullptr) {
    for (int frame = 0; frame < layer.volume.frames; ++frame)
      all.push_back({std::uint64_t(frame), layer.volume, frame});
    return all;
  }
  for (const auto& [id, push] : pushes_->inbox.kept(layer.volume.name)) {
    all.push_back({id, push->volume, std::min(layer.frame, push->volume.frames - 1)});
  }
  return all;
}

const VoxelTrace& Controller::trace(const Layer& layer, glm::ivec3 voxel, const Timeline& timeline) {
  return timelines_.trace(layer, voxel, timeline, [&] { return kept_voxels(layer); });
}

void Controller::show_moment(LayerId id, std::uint64_t moment) {
  const Feed* own = history_of(layer(id));
  if (own == nullptr) return set_frame(workspace_.view, int(moment));
  const Moment* wanted = own->timeline->find(moment);
  if (wanted == nullptr) return;
  for (const Layer& any : view().scene.layers) {
    const Feed* feed = history_of(any);
    const Moment* same = feed == own ? wanted : feed != nullptr ? feed->timeline->kept_at(wanted->step) : nullptr;
    if (same != nullptr) pushes_->inbox.pin(any.volume.name, same->id);
  }
}

void Controller::follow_pushes() {
  if (!pushes_) return;
  for (const auto& [name, id] : pushes_->names) pushes_->inbox.pin(name, std::nullopt);
}

void Controller::tell_of_first_bad(const std::string& name, const Feed& feed) {
  const std::uint64_t bad = feed.timeline ? feed.timeline->first_bad.value_or(0) : 0;
  auto& [told, notice] = pushes_->told[name];
  if (told == bad || (bad != 0 && !feed.timeline->find(bad)->kept)) return;
  told = bad;
  std::erase(workspace_.messages, std::exchange(notice, {}));
  // Those that a program begins with are most likely a mask.
  if (bad == 0 || feed.timeline->before(bad) == nullptr) return;
  notice = {fmt::format(
      "{} first has NaN or infinity at step {}. That push is held, with the one before it. Press N to go there.", name,
      feed.timeline->find(bad)->step)};
  workspace_.report(notice);
}

void Controller::go_to_first_bad(LayerId id) {
  const Feed* feed = history_of(layer(id));
  const std::string name = layer(id).volume.name;
  if (feed == nullptr || !feed->timeline->first_bad) return;
  const Moment bad = *feed->timeline->find(*feed->timeline->first_bad);
  const Moment* previous = feed->timeline->before(bad.id);
  const PushHistory::Kept kept = pushes_->inbox.kept(name);
  if (!kept.contains(bad.id)) fail("The voxels of step {} could not be kept.", bad.step);
  std::optional<Volume> before;
  if (previous != nullptr && kept.contains(previous->id)) before = kept.at(previous->id)->volume;
  std::erase(workspace_.messages, pushes_->told[name].second);
  show_moment(id, bad.id);

  const auto work = [this, id, bad, before, earlier_step = before ? previous->step : 0,
                     volume = kept.at(bad.id)->volume](const Progress& progress) {
    const FoundVoxel found = origin_in_push(volume, before, progress).value_or(FoundVoxel{});
    const glm::ivec3 voxel = found.voxel;
    std::string text =
        fmt::format("{} at step {}: {} of its values {} NaN or infinite. Voxel {}, {}, {} is {}", volume.name, bad.step,
                    bad.values.nonfinite, bad.values.nonfinite == 1 ? "is" : "are", voxel.x, voxel.y, voxel.z,
                    value_at(volume, found));
    if (before) text += fmt::format(", and was {} at step {}", value_at(*before, found), earlier_step);
    return [this, id, found, text] {
      show_found(id, found);
      if (const auto index = view().index_of(id)) workspace_.view.scene.layers[*index].nonfinite_in_3d = true;
      workspace_.add_result(text + ".");
      workspace_.arrangement.show_history = true;
      workspace_.dock_page = DockPage::History;
    };
  };
  tasks_.start(TaskList::Kind::Edit, "Searching " + name, work, "search");
}

std::filesystem::path Controller::steps_file(const std::filesystem::path& path) {
  return path.parent_path() / (bare_name(path) + ".steps.csv");
}

void Controller::save_history(LayerId id, const std::filesystem::path& path) {
  const Feed* feed = history_of(layer(id));
  std::vector<Timelines::Voxels> pushes = kept_voxels(layer(id));
  std::erase_if(pushes, [&](const auto& push) { return feed == nullptr || feed->timeline->find(push.id) == nullptr; });
  if (pushes.empty()) fail("{} has no history.", layer(id).volume.name);
  const std::array outputs{path, steps_file(path)};
  check_outputs(outputs, {});

  std::vector<Moment> moments;
  for (const Timelines::Voxels& push : pushes)
    moments.insert(moments.end(), push.volume.frames, *feed->timeline->find(push.id));
  Volume joined = pushes.front().volume;
  joined.frames = int(moments.size());
  joined.source = std::make_shared<JoinedFrames>(std::move(pushes));
  const auto work = [this, joined, outputs, moments, saved = layer(id),
                     inputs = input_files(view().scene.layers)](const Progress& progress) {
    check_outputs(outputs, inputs);
    save_volume(outputs[0], joined, progress);
    voxloupe::save_text(outputs[1], timeline_csv(moments, nullptr, "step"));
    return [this, saved, outputs, count = joined.frames] {
      saved_.add_voxels(saved);
      workspace_.report({fmt::format("Saved {} frames as {}, and their steps as {}.", count, outputs[0].string(),
                                     outputs[1].filename().string()),
                         false});
    };
  };
  tasks_.start(TaskList::Kind::Save, "Saving " + path.filename().string(), work);
}

void Controller::pause_programs(bool paused) {
  if (pushes_) paused ? pushes_->inbox.pause() : pushes_->inbox.resume(false);
  if (!paused) follow_pushes();
}

void Controller::step_programs() {
  if (pushes_) pushes_->inbox.resume(true);
  follow_pushes();
}

void Controller::pause_at_first_bad(bool wanted) {
  if (pushes_) pushes_->inbox.pause_at_first_bad(wanted);
}

}  // namespace voxloupe
