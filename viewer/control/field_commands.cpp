#include "core/engine/level_set.hpp"
#include "core/engine/pick.hpp"
#include "core/scene/first_layers.hpp"
#include "core/scene/presets.hpp"
#include "core/volume/diff.hpp"
#include "viewer/control/controller.hpp"
#include "viewer/control/cuda_code.hpp"
#include "viewer/files/results.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/diff_text.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe {
namespace {

std::string level_set_text(const Volume& volume, double level, const LevelSetSize& size) {
  std::string unit = unit_symbol(volume.geometry);
  if (unit.empty()) unit = "units";
  return fmt::format("{0} at level {1:g}: area {2:.7g} {4}², volume below {3:.7g} {4}³.", volume.name, level, size.area,
                     size.volume, unit);
}

ShownValues count_channels(Layer layer, Channels channels, const Progress& progress) {
  const Statistics whole = quick_statistics(layer.volume, layer.frame, progress);
  Statistics statistics = show_channels(layer, channels, whole, progress);
  if (layer.volume.channel_kind == ChannelKind::Fluorescence && channels.mode == ChannelMode::Single) {
    apply_preset(layer, Preset::Microscopy, statistics);
  }
  return {std::move(layer), std::move(statistics)};
}

std::string what_is_lacking(Landmark landmark, const Volume& volume) {
  const bool has_frames = volume.frames > 1;
  if (landmark == Landmark::NextNonfinite) {
    return "NaN or infinite voxel" + (has_frames ? fmt::format(" in any of its {} frames", volume.frames) : "");
  }
  return fmt::format("{}{}", landmark == Landmark::LargestStep ? "two finite voxels side by side" : "finite voxel",
                     has_frames ? " in this frame" : "");
}

}  // namespace

void Controller::apply(LayerId source, Operation operation, LayerId operand) {
  Layer input = layer(source);
  auto* subtract = std::get_if<Subtract>(&operation);
  if (subtract != nullptr) keep_components(input, subtract->other = layer(operand));
  const auto work = [this, input, operand = subtract != nullptr ? operand : LayerId{}, sampler = view().scene.sampler,
                     operation, engine = engine_](const Progress& progress) {
    return [this, id = input.id, operand, result = make_result(*engine->get(), input, sampler, operation, progress)] {
      add_result(workspace_, id, result, operand);
      for (const Note& note : result.data->notes) {
        if (note.warning) workspace_.report({note.text, false});
      }
    };
  };
  tasks_.start(TaskList::Kind::Edit, fmt::format("Making {} {}", layer(source).volume.name, describe(operation)), work);
}

void Controller::measure(LayerId id, double level) {
  const auto work = [this, input = layer(id), level, engine = engine_](const Progress& progress) {
    const LevelSetSize size = measure_level_set(*engine->get(), input, level, progress.stop);
    return [this, text = level_set_text(input.volume, level, size)] { workspace_.add_result(text); };
  };
  tasks_.start(TaskList::Kind::Edit, "Measuring " + layer(id).volume.name, work);
}

void Controller::diff(LayerId a, LayerId b) {
  const auto work = [this, first = layer(a), second = layer(b)](const Progress& progress) {
    const Diff diff =
        diff_volumes(one_frame(first.volume, first.frame), one_frame(second.volume, second.frame), {}, {}, progress);
    std::string text =
        fmt::format("{} against {}{}: {}.", first.volume.name, second.volume.name,
                    first.volume.frames > 1 ? fmt::format(", in frame {}", first.frame) : "", diff_verdict(diff));
    if (diff.worst) {
      text += fmt::format(" The largest difference is {:.7g}, and the RMS {:.7g}. The worst is {}.", diff.max_abs,
                          diff.rms, pair_text(*diff.worst, one_frame(first.volume, 0), second.volume));
    }
    return [this, id = first.id, worst = diff.worst, text] {
      if (worst) show_found(id, {worst->voxel});
      workspace_.add_result(text);
    };
  };
  tasks_.start(TaskList::Kind::Edit, "Comparing " + layer(a).volume.name, work, "search");
}

void Controller::copy_as_cuda(const SliceRequest& request, const Layer& layer, glm::dvec3 point) {
  const auto work = [this, request, layer, point, engine = engine_](const Progress&) {
    return [this, code = fetch_as_cuda(*engine->get(), request, layer, point)] {
      workspace_.clipboard = code;
      workspace_.confirmation = "The CUDA program is on the clipboard";
    };
  };
  tasks_.start(TaskList::Kind::Edit, "", work, "copy");
}

void Controller::choose_channels(LayerId id, Channels channels) {
  const auto work = [this, input = layer(id), channels](const Progress& progress) {
    return
        [this, id = input.id, count = input.volume.layout.channels, shown = count_channels(input, channels, progress)] {
          const std::optional<std::size_t> index = view().index_of(id);
          if (!index || layer(id).volume.layout.channels != count) return;
          DataSet data = *layer(id).data;
          data.set_shown(shown);
          store_.put(std::move(data));
          follow_store();
          Layer& changed = workspace_.view.scene.layers[*index];
          take_contrast(changed, shown.look);
          changed.colormap = shown.look.colormap;
          changed.tint = shown.look.tint;
        };
  };
  tasks_.start(TaskList::Kind::Edit, "Reading the channels of " + layer(id).volume.name, work,
               fmt::format("channels {}", std::uint64_t(id)));
}

void Controller::go_to(LayerId id, Landmark landmark) {
  const auto work = [this, input = layer(id), landmark, from = view().crosshair](const Progress& progress) {
    return [this, input, landmark, found = find_voxel(input, landmark, from, progress)] {
      const std::optional<std::size_t> index = view().index_of(input.id);
      if (!index) return;
      if (!found) {
        const char* when = input.data->is_pushed() ? " in this push" : "";
        return workspace_.report(
            {fmt::format("{} has no {}{}.", input.volume.name, what_is_lacking(landmark, input.volume), when), false});
      }
      workspace_.view.scene.layers[*index].mark_nonfinite |= landmark == Landmark::NextNonfinite;
      show_found(input.id, *found);
    };
  };
  tasks_.start(TaskList::Kind::Edit, "Searching " + layer(id).volume.name, work, "search");
}

void Controller::show_found(LayerId id, const FoundVoxel& found) {
  const std::optional<std::size_t> index = view().index_of(id);
  if (!index) return;
  Layer& shown = workspace_.view.scene.layers[*index];
  if (found.frame && found.frame != shown.frame) {
    set_frame(workspace_.view, *found.frame);
    workspace_.playback.playing = false;
  }
  if (found.channel) {
    shown.mark_nonfinite = true;
    if (shown.channels.mode == ChannelMode::Single)
      shown.channels.index = std::min(*found.channel, shown.volume.layout.channels - 1);
  }
  workspace_.arrangement.show_crosshair = true;
  go_to_voxel(workspace_.view, shown.volume, found);
}

void Controller::go_to_seen(const RenderRequest& request, glm::dvec2 position) {
  const auto work = [this, request, position, engine = engine_](const Progress& progress) {
    return [this, point = seen_point(*engine->get(), request, position, progress.stop)] {
      const auto voxel = point && !view().empty() ? voxel_at(view().base(), *point) : std::nullopt;
      if (!voxel) return void(workspace_.confirmation = "Nothing is seen there.");
      workspace_.arrangement.show_crosshair = true;
      go_to_voxel(workspace_.view, view().base(), {*voxel});
    };
  };
  tasks_.start(TaskList::Kind::Edit, "", work, "search");
}

}  // namespace voxloupe
