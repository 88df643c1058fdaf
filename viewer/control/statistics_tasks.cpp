#include "viewer/control/statistics_tasks.hpp"

#include <tbb/task_arena.h>

#include "core/scene/shown_values.hpp"
#include "viewer/files/first_picture.hpp"
#include "viewer/state/layers.hpp"

namespace voxloupe {
namespace {

constexpr std::chrono::milliseconds kLeastCountPause{200};
constexpr int kCountPauseShare = 3;  // the pause after counting new voxels, for each part of the time that it took

/// Whether all values may be read without the user's asking. Decoding chunks costs far more than reading does.
bool is_worth_counting(const Volume& volume) {
  constexpr std::size_t kMostDecoded = std::size_t{4} << 30;
  constexpr std::size_t kMostRead = std::size_t{64} << 30;
  return !volume.source->is_remote() && volume.layout.frame_bytes() <= (is_chunked(volume) ? kMostDecoded : kMostRead);
}

/// Whether the values that are known are of the layer's voxels, but of another of their frames.
bool knows_other_frame(const Layer& layer) {
  const ShownValues& known = layer.data->shown_as(layer.channels);
  return known.revision == layer.volume.revision && known.look.frame != layer.frame;
}

bool needs_count(const Layer& layer) {
  const ShownValues* shown = layer.data->find_shown(layer.channels);
  if (shown == nullptr || shown->revision != layer.volume.revision || knows_other_frame(layer)) return true;
  return shown->statistics->estimated && is_worth_counting(layer.volume);
}

/// Whether a field has blown up, so that contrast to suit what is left of it would show nothing.
bool is_spoiled(const ShownValues& now, const ShownValues& before) {
  const auto width = [](const ShownValues& values) { return values.look.window.high - values.look.window.low; };
  const bool has_leapt = now.flat || width(now) > 100 * width(before) || width(now) < width(before) / 100;
  return now.statistics->nonfinite > 0 && !before.flat && before.look.channels == now.look.channels && has_leapt;
}

/// The automatic look that is known for a layer's channels, with its voxels at a frame.
Layer known_look(const Layer& layer, int frame) {
  Layer look = layer.data->shown_as(layer.channels).look;
  look.volume = layer.volume;
  look.frame = frame;
  look.channels = layer.channels;
  return look;
}

/// The notes and the shown values that a data set has, by the voxels of its `layers`.
DataSet count_voxels(const std::vector<Layer>& layers, const Progress& progress) {
  const DataSet& data = *layers.front().data;
  const int frame = layers.front().frame;
  LoadedVolume loaded{data.volume, {}, {}, data.is_pushed() ? std::vector<Note>{} : data.notes};
  loaded.statistics =
      (is_worth_counting(data.volume) ? compute_statistics : quick_statistics)(data.volume, frame, progress);
  const Statistics& whole = complete_statistics(loaded, progress);
  DataSet counted{.notes = loaded.notes};
  for (const Layer& layer : layers) {
    ShownValues values = count_shown(known_look(layer, frame), whole, data.overlay, progress);
    const ShownValues& before = data.shown_as(layer.channels);
    if (data.is_pushed() && is_spoiled(values, before)) {
      values.look = before.look;
      values.flat = false;
    }
    counted.set_shown(std::move(values));
  }
  return counted;
}

/// The same for another frame of voxels that have been counted. It brings a histogram, and leaves the notes and the
/// automatic look.
DataSet count_frame(const std::vector<Layer>& layers, const Progress& progress) {
  const DataSet& data = *layers.front().data;
  const int frame = layers.front().frame;
  const Statistics whole = quick_statistics(data.volume, frame, progress);
  DataSet counted{.notes = data.notes};
  for (const Layer& layer : layers) {
    const Layer look = known_look(layer, frame);
    ShownValues values(look, shown_statistics(look, whole, progress));
    values.flat = false;
    counted.set_shown(std::move(values));
  }
  return counted;
}

/// While voxels or frames keep coming, most cores are left to the pictures, and to the program that is being watched.
DataSet gently(const std::function<DataSet()>& count) {
  const int cores = std::clamp(tbb::this_task_arena::max_concurrency() / 4, 1, 4);
  return tbb::task_arena(cores, 1, tbb::task_arena::priority::low).execute(count);
}

}  // namespace

void StatisticsTasks::update(const View& view) {
  for (auto count = counts_.begin(); count != counts_.end();) {
    const bool wanted = shows_data(view, count->first);
    if (!wanted) tasks_.cancel(count->second.task);
    count = wanted ? std::next(count) : counts_.erase(count);
  }
  std::map<DataId, std::vector<Layer>> behind;
  for (const Layer& layer : view.scene.layers) {
    const auto is_alike = [&](const Layer& other) {
      return other.data == layer.data && other.channels == layer.channels;
    };
    // A saved view may show one file at two frames, and only the first is followed.
    if (&*std::ranges::find_if(view.scene.layers, is_alike) == &layer && needs_count(layer))
      behind[layer.data->id].push_back(layer);
  }
  next_due_ = Clock::time_point::max();
  for (const auto& [id, layers] : behind) {
    Count& count = counts_[id];
    Coverage coverage{layers.front().volume.revision, layers.front().frame, statistics_of(layers.front()).estimated};
    for (const Layer& layer : layers) coverage.channels.push_back(layer.channels);
    if (tasks_.has(count.task) || coverage == count.begun) continue;
    if (Clock::now() < count.next_start) {
      next_due_ = std::min(next_due_, count.next_start);
      continue;
    }
    count.begun = std::move(coverage);
    start(count, layers);
  }
}

void StatisticsTasks::start(Count& count, const std::vector<Layer>& layers) {
  const Volume& volume = layers.front().volume;
  const bool of_other_frame = knows_other_frame(layers.front());
  const bool renewed = volume.revision > 0 || of_other_frame;
  const auto work = [this, layers, of_other_frame, renewed](const Progress& progress) -> TaskList::Outcome {
    const auto count_all = [&] { return (of_other_frame ? count_frame : count_voxels)(layers, progress); };
    const Clock::time_point begun = Clock::now();
    DataSet counted;
    try {
      counted = renewed ? gently(count_all) : count_all();
    } catch (const Error&) {
      return [] {};  // voxels that cannot be read are told of where they are drawn, and the old statistics stay
    }
    const Clock::duration pause =
        std::max<Clock::duration>(kLeastCountPause, kCountPauseShare * (Clock::now() - begun));
    return [this, counted, pause, renewed, id = layers.front().data->id, layout = layers.front().volume.layout] {
      if (renewed) counts_[id].next_start = Clock::now() + pause;
      const std::shared_ptr<const DataSet> latest = store_.find(id);
      if (!latest || latest->volume.layout != layout) return;
      DataSet data = *latest;
      if (data.is_pushed() || data.volume.revision == counted.shown.front().revision) data.notes = counted.notes;
      data.merge_shown(counted.shown);
      store_.put(std::move(data));
    };
  };
  count.task = tasks_.start(TaskList::Kind::Count, renewed ? "" : "Counting the values of " + volume.name, work);
}

}  // namespace voxloupe
