#include "viewer/control/loading.hpp"

#include "core/engine/slice.hpp"
#include "core/scene/first_layers.hpp"
#include "core/support/url.hpp"
#include "viewer/files/first_picture.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_layers.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostLabelImages = 4;

/// What the user has yet to choose, if anything. One file of a series of slices says which series is meant.
std::optional<OpenQuestion::Kind> open_choice(const LoadedVolume& loaded, const FileRequest& file) {
  if (has_note(loaded.notes, Note::Kind::OtherDatasets)) return OpenQuestion::Kind::Dataset;
  if (loaded.series.size() < 2 || file.options.series) return std::nullopt;
  if (loaded.resolutions.empty() && !std::filesystem::is_directory(file.path)) return std::nullopt;
  return OpenQuestion::Kind::Series;
}

/// Whether a script has given the voxels themselves.
bool is_array(const OpenRequest& request) { return request.first_read && is_live(request.files.front()); }

class Loader {
 public:
  Loader(Purpose purpose, SharedEngine& engine) : purpose_(purpose), engine_(engine) {}

  LoadResult load(const OpenRequest& request, const Progress& progress) && {
    for (std::size_t i = 0; i < request.files.size(); ++i) {
      const Progress share = nth_stage(progress, i, request.files.size());
      if (i == 0 && !request.as_overlays) {
        if (!open_first(request, share)) break;
        continue;
      }
      const OpenRequest overlay{.files = {request.files[i]},
                                .as_overlays = true,
                                .selection = {request.selection.frame},
                                .first_read = i == 0 ? request.first_read : nullptr,
                                .remembered = request.remembered,
                                .confirmed = request.confirmed,
                                .allows_remote = request.allows_remote};
      tolerate([&] { open_first(overlay, share); });
    }
    return std::move(result_);
  }

 private:
  bool for_window() const { return purpose_ == Purpose::Window; }

  /// For what the window can open its files without.
  void tolerate(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!for_window()) throw;
      result_.messages.push_back({error.what()});
    }
  }

  /// Opens the first file of a request, or returns false and adds a question about it.
  bool open_first(OpenRequest request, const Progress& progress) {
    const FileRequest& file = request.files.front();
    if (is_array(request)) {
      open_volume(*request.first_read, request, progress);
      return true;
    }
    if (request.as_overlays || purpose_ == Purpose::Values) refuse_view(file.path);
    if (is_view(file.path)) return open_saved_view(request, progress);
    if (request.remembered && is_url(file.path) && !may_fetch(request, {file.path})) return false;
    LoadedVolume loaded;
    try {
      loaded = request.first_read ? *request.first_read : load_volume(file.path, file.options, stage(progress, 0, 0.5));
    } catch (const NeedsRawLayout&) {
      if (!for_window()) throw;
      result_.questions.push_back({OpenQuestion::Kind::RawLayout, request, raw_length(file.path)});
      return false;
    }
    if (const auto choice = for_window() ? open_choice(loaded, file) : std::nullopt) {
      request.files.front().path = lasting_path(file.path);
      request.first_read = std::make_shared<LoadedVolume>(std::move(loaded));
      result_.questions.push_back({*choice, request});
      return false;
    }
    for (Note& note : loaded.notes) {
      // That there are other series needs no warning once the user has chosen.
      if (request.first_read && note.kind == Note::Kind::OtherSeries) note.warning = false;
    }
    const std::vector<std::string> labels = loaded.label_datasets;
    open_volume(std::move(loaded), request, stage(progress, 0.5, 1));
    if (for_window()) open_labels(labels, request, {progress.stop});
    return true;
  }

  /// Returns whether the user has agreed to all the addresses. Otherwise the window asks, and a command fails.
  bool may_fetch(const OpenRequest& request, std::vector<std::filesystem::path> addresses) {
    std::erase_if(addresses, [&](const auto& address) { return std::ranges::count(request.confirmed, address) > 0; });
    if (addresses.empty() || request.allows_remote) return true;
    if (!for_window()) {
      std::string all;
      for (const std::filesystem::path& address : addresses) all += (all.empty() ? "" : " and ") + address.string();
      fail("{}: it would fetch data from {}; add --allow-remote to agree to that",
           view_name(request.files.front().path), all);
    }
    result_.questions.push_back({OpenQuestion::Kind::Addresses, request, 0, std::move(addresses)});
    return false;
  }

  /// Lays an image's own label images over it.
  void open_labels(const std::vector<std::string>& datasets, const OpenRequest& image, const Progress& progress) {
    const FileRequest& file = image.files.front();
    const std::size_t opened = result_.opened.size();
    const std::size_t count = std::min(datasets.size(), kMostLabelImages);
    for (const std::string& dataset : std::span(datasets).first(count)) {
      const FileRequest labels{file.path, {.spacing = file.options.spacing, .dataset = dataset}};
      tolerate([&] {
        open_volume(load_volume(labels.path, labels.options, progress),
                    {.files = {labels}, .as_overlays = true, .selection = {image.selection.frame}}, progress);
      });
    }
    result_.opened.resize(opened);  // opening the image again brings them too
    if (count == datasets.size()) return;
    result_.messages.push_back(
        {fmt::format("Only {} of the {} label images are open. The others are folders in the store's labels.", count,
                     datasets.size()),
         false});
  }

  void open_volume(LoadedVolume loaded, const OpenRequest& request, const Progress& progress) {
    FileRequest file = request.files.front();
    if (!is_array(request)) file.path = lasting_path(file.path);
    const bool for_script = purpose_ == Purpose::Script && !is_array(request) && !is_chunked(loaded.volume);
    if (for_window() || for_script) keep_in_memory(loaded.volume, stage(progress, 0, 0.5));
    std::vector<Layer> layers(1);
    if (purpose_ == Purpose::Values) {
      attach(layers, data_set_of(loaded, file, false));
      select(layers, request.selection);
    } else {
      const Progress counting = stage(progress, 0.5, 0.85);
      const int frame = std::min(request.selection.frame.value_or(0), loaded.volume.frames - 1);
      if (frame > 0) loaded.statistics = quick_statistics(loaded.volume, frame, counting);
      layers = first_picture(loaded, file, request.as_overlays, counting, frame);
      if (!request.as_overlays) apply_selection(layers, request.selection, false, progress);
    }
    progress.report(0.85);
    prepare({{layers.begin(), layers.begin() + std::min<std::ptrdiff_t>(std::ssize(layers), kMaxLayers)}});

    result_.layers.insert(result_.layers.end(), layers.begin(), layers.end());
    const std::string name =
        for_window() || is_array(request) ? loaded.volume.name : request.files.front().path.string();
    for (const Note& note : loaded.notes) {
      // The side panel shows the first layer's other axes, with a button.
      const bool is_in_sight = for_window() && !request.as_overlays && note.kind == Note::Kind::OtherAxes;
      if (note.warning && !is_in_sight) result_.messages.push_back({fmt::format("{}: {}", name, note.text), false});
    }
    if (file.path.is_absolute() || is_url(file.path)) result_.opened.push_back(file);
  }

  bool open_saved_view(const OpenRequest& request, const Progress& progress) {
    const std::filesystem::path& path = request.files.front().path;
    SavedView saved = read_view(path);
    if (!may_fetch(request, addresses_in(saved.view))) return false;
    saved = open_view(std::move(saved), path, engine_, purpose_ != Purpose::Picture, stage(progress, 0, 0.92));
    apply_selection(saved.view.scene.layers, request.selection, for_window() && request.selection.frame, progress);
    prepare(saved.view.scene);
    for (const std::string& warning : saved.warnings) result_.messages.push_back({warning, false});
    if (!is_inline_view(path) && !request.recovered) result_.opened.push_back({lasting_path(path)});
    result_.saved = std::move(saved);
    return true;
  }

  /// Other channels get contrast to suit. `recounts` says that the statistics at hand are of another frame.
  void apply_selection(std::vector<Layer>& layers, const Selection& selection, bool recounts,
                       const Progress& progress) {
    tolerate([&] {
      select(layers, selection);
      if (!selection.channels && !recounts) return;
      Layer& first = layers.front();
      const Progress silent{progress.stop};
      const Statistics whole = quick_statistics(first.volume, first.frame, silent);
      DataSet data = *first.data;
      if (selection.channels) {
        Statistics shown = show_channels(first, first.channels, whole, silent);
        data.set_shown({first, std::move(shown)});
      } else {
        data.set_shown(count_shown(first, whole, false, silent));
      }
      const auto counted = std::make_shared<const DataSet>(std::move(data));
      for (Layer& layer : layers) {
        if (layer.data->id == counted->id) layer.data = counted;
      }
    });
  }

  /// The window shows a file once its first frame will be quick. A command uploads only what it draws.
  void prepare(const Scene& scene) const {
    if (for_window()) upload_scene(*engine_.get(), scene);
  }

  Purpose purpose_;
  SharedEngine& engine_;
  LoadResult result_;
};

}  // namespace

LoadResult load_files(const OpenRequest& request, Purpose purpose, SharedEngine& engine, const Progress& progress) {
  return Loader(purpose, engine).load(request, progress);
}

void select(std::vector<Layer>& layers, const Selection& selection) {
  const Layer first = layers.front();
  const Channels channels = selection.channels.value_or(first.channels);
  check_selection({first.volume, selection.frame.value_or(first.frame), channels});
  if (selection.channels) {
    std::erase_if(layers, [&](const Layer& other) { return other.data->id == first.data->id && other.id != first.id; });
  }
  layers.front().channels = channels;
  for (Layer& layer : layers) layer.frame = std::min(selection.frame.value_or(layer.frame), layer.volume.frames - 1);
}

void refuse_view(const std::filesystem::path& path) {
  if (is_view(path))
    fail("{}: a saved view opens only as the first file of the window, slice or render", view_name(path));
}

}  // namespace voxloupe
