#include "viewer/control/timelines.hpp"

#include <algorithm>

#include "core/scene/shown_values.hpp"

namespace voxloupe {

std::shared_ptr<const Timeline> Timelines::of_frames(const Layer& layer) {
  const Version version(layer.data->id, layer.volume.revision);
  if (std::exchange(frames_of_, version) == version) return frames_;
  tasks_.cancel(frames_task_);
  frames_.reset();
  const auto work = [this, volume = layer.volume](const Progress& progress) {
    auto timeline = std::make_shared<Timeline>();
    for (int frame = 0; frame < volume.frames; ++frame) {
      const Progress share = nth_stage(progress, frame, volume.frames);
      timeline->moments.push_back({std::uint64_t(frame), frame, summarize_frame(volume, frame, share)});
      timeline->note_first_bad();
    }
    return [this, timeline] { frames_ = timeline; };
  };
  frames_task_ = tasks_.start(TaskList::Kind::Count, "Reading the frames of " + layer.volume.name, work);
  return nullptr;
}

const VoxelTrace& Timelines::trace(const Layer& layer, glm::ivec3 voxel, const Timeline& timeline,
                                   const std::function<std::vector<Voxels>()>& kept) {
  const bool is_pushed = layer.data->is_pushed();
  const decltype(trace_of_) wanted({layer.data->id, is_pushed ? 0 : layer.volume.revision}, voxel, layer.channels,
                                   is_pushed ? layer.frame : 0);
  if (std::exchange(trace_of_, wanted) != wanted) {
    tasks_.cancel(trace_task_);
    trace_.clear();
    traced_up_to_ = 0;
  }
  const auto is_lacking = [&](const Moment& moment) { return moment.kept && moment.id >= traced_up_to_; };
  if (tasks_.has(trace_task_) || std::ranges::none_of(timeline.moments, is_lacking)) return trace_;

  std::erase_if(trace_, [&](const auto& entry) { return timeline.find(entry.first) == nullptr; });
  std::vector<Voxels> lacking = kept();
  std::erase_if(lacking, [&](const Voxels& voxels) {
    return voxels.id < traced_up_to_ || voxels.volume.layout != layer.volume.layout;
  });
  if (lacking.empty()) return trace_;
  traced_up_to_ = lacking.back().id + 1;
  const auto work = [this, lacking, voxel, channels = layer.channels](const Progress& progress) {
    VoxelTrace values;
    for (const auto& [id, volume, frame] : lacking) {
      progress.report(double(values.size()) / double(lacking.size()));
      values[id] = read_reduced(volume, channels, {voxel, voxel + 1}, frame).front();
    }
    return [this, values] { trace_.insert(values.begin(), values.end()); };
  };
  trace_task_ = tasks_.start(TaskList::Kind::Count, "", work);
  return trace_;
}

void Timelines::forget() {
  tasks_.cancel(frames_task_);
  tasks_.cancel(trace_task_);
  if (!frames_) frames_of_ = {};
  trace_of_ = {};
}

}  // namespace voxloupe
