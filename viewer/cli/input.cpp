#include "viewer/cli/input.hpp"

#include "core/engine/slice.hpp"
#include "core/io/paths.hpp"
#include "core/io/write/output_file.hpp"
#include "core/scene/presets.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_layers.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/sheet.hpp"

namespace voxloupe {
namespace {

glm::ivec3 parse_dims(std::string_view text) {
  const std::string lower = io::lower(text);
  const std::vector<std::string_view> parts = split(lower, lower.find('x') == std::string::npos ? ',' : 'x');
  if (parts.size() != 3) misuse("expected three sizes, as in 256,256,128");
  return {parse_integer(parts[0], 1), parse_integer(parts[1], 1), parse_integer(parts[2], 1)};
}

Channels parse_channels(std::string_view text) {
  if (!text.empty() && std::isdigit(text.front()) != 0) return {ChannelMode::Single, int(parse_integer(text, 0))};
  const std::optional<ChannelMode> mode = from_name<ChannelMode>(io::lower(text));
  if (!mode || mode == ChannelMode::Single) misuse("expected sum, magnitude, phase, color or a channel's number");
  return {*mode};
}

void for_each_file(const Recipe& recipe, const std::function<void(const std::filesystem::path&)>& visit) {
  visit(recipe.file.path);
  for (const Recipe::Step& step : recipe.steps) {
    if (step.operand) for_each_file(*step.operand, visit);
  }
}

}  // namespace

Input::Input(Flags& flags, Flags::Count count) {
  using Text = const std::string&;
  if (count != Flags::Count::Optional) {
    const std::string help = "A volume file, a folder of slices, or phantom:NAME";
    flags.value(
        "FILE", "", count == Flags::Count::Required ? help : help + ", or a saved view; further ones are overlays",
        [this](Text text) { files.emplace_back(text); }, count);
  }
  flags.group("Reading");
  flags.value("--dims", "X,Y,Z", "The size of a headerless raw file", [this](Text text) { dims_ = parse_dims(text); });
  flags.value("--type", "TYPE", "Its type: " + choices<ScalarType>(" "),
              [this](Text text) { type_ = parse_choice<ScalarType>(text); });
  flags.value("--offset", "BYTES", "Where its voxels start",
              [this](Text text) { offset_ = parse_integer(text, 0, INT64_MAX); });
  flags.toggle("--big-endian", "Its byte order", [this] { big_endian_ = true; });
  flags.value("--spacing", "X,Y,Z", "Overrides the file's", [this](Text text) {
    load_.spacing = parse_vector(text);
    if (!glm::all(glm::greaterThan(*load_.spacing, glm::dvec3(0)))) misuse("each spacing must be above 0");
  });
  flags.value("--axes", "zyxc", "What an array's axes are, slowest first, from t z y x c",
              [this](Text text) { load_.axes = io::lower(text); });
  flags.value("--series", "N", "Which series of a DICOM folder, from 0; info lists them",
              [this](Text text) { load_.series = parse_integer(text, 0); });
  flags.value("--frame", "N", "The time point, from 0", [this](Text text) { frame = parse_integer(text, 0); });
  flags.value("--channels", "sum|magnitude|phase|color|N", "Reduces a voxel's channels to one value, after filtering",
              [this](Text text) { channels = parse_channels(text); });
  flags.group("Processor");
  flags.value("--backend", choices<BackendChoice>(), "auto, the default, prefers CUDA",
              [this](Text text) { backend.choice = parse_choice<BackendChoice>(text); });
  flags.value("--gpu-memory", "8G", "The most GPU memory to use",
              [this](Text text) { backend.gpu_memory = parse_bytes(text); });
}

void Input::will_write(std::vector<std::filesystem::path> outputs) {
  std::ranges::for_each(outputs, io::check_writable);
  std::erase_if(outputs, [](const std::filesystem::path& output) { return !exists(output); });
  outputs_ = std::move(outputs);
  for (const std::filesystem::path& file : files) refuse_if_replaced(file);
}

void Input::refuse_if_replaced(const std::filesystem::path& file) const {
  std::error_code missing;
  for (const std::filesystem::path& output : outputs_) {
    if (!equivalent(output, file, missing)) continue;
    fail("{}: it would replace the input {}; choose another name", output.string(), file.string());
  }
}

void Input::refuse_if_replaced(const std::filesystem::path& file, const std::string& format,
                               const Origin& origin) const {
  refuse_if_replaced(file);
  for (const std::filesystem::path& part : origin.parts) refuse_if_replaced(part);
  if (!format.starts_with("PNG")) return;
  // Any PNG of a folder may be one of its slices.
  for (const std::filesystem::path& output : outputs_) {
    if (io::has_ending(output, ".png")) refuse_if_replaced(file / canonical(output).filename());
  }
}

LoadOptions Input::load_options() const {
  LoadOptions options = load_;
  if (dims_ && type_) {
    options.raw = RawLayout{*dims_, *type_, offset_.value_or(0), big_endian_};
  } else if (dims_ || type_ || offset_ || big_endian_) {
    misuse("a headerless raw file needs both --dims X,Y,Z and --type");
  }
  if (options != LoadOptions{} && !files.empty() && is_view(files.front())) {
    misuse("a saved view says how its files are read, and takes no --dims, --type, --spacing, --axes or --series");
  }
  return options;
}

LoadedVolume load_and_warn(const std::filesystem::path& path, const LoadOptions& options) {
  if (is_view(path))
    fail("{}: a saved view opens only as the first file of the window, slice or render", view_name(path));
  LoadedVolume loaded = load_volume(path, options);
  for (const Note& note : loaded.notes) {
    if (note.warning) warn(fmt::format("{}: {}", path.string(), note.text));
  }
  return loaded;
}

LoadedVolume Input::load() const {
  LoadedVolume loaded = load_and_warn(files.front(), load_options());
  refuse_if_replaced(files.front(), loaded.format, loaded.origin);
  Layer checked{.volume = loaded.volume};
  select(checked);
  return loaded;
}

void Input::select(Layer& layer) const {
  layer.frame = frame.value_or(layer.frame);
  layer.channels = channels.value_or(layer.channels);
  check_selection(layer);
}

void Input::select(View& view) const {
  std::vector<Layer>& layers = view.scene.layers;
  const Volume first = layers.front().volume;
  if (channels) {
    // Stains come as a layer each, and one is enough for what is asked.
    for (auto i = std::ssize(layers) - 1; i > 0; --i) {
      if (layers[i].volume != first) continue;
      layers.erase(layers.begin() + i);
      if (!view.details.empty()) view.details.erase(view.details.begin() + i);
    }
  }
  for (Layer& layer : layers) {
    if (layer.volume == first) {
      select(layer);
    } else if (frame) {
      layer.frame = std::min(*frame, layer.volume.frames - 1);
    }
  }
  const bool other_frame = frame.value_or(0) > 0 && (files.empty() || !is_view(files.front()));
  if (!channels && !other_frame) return;
  // The first picture was made for frame 0, with the channels as they came.
  const Statistics whole = quick_statistics(first, layers.front().frame);
  const auto set_statistics = [&](std::size_t index, const Statistics& shown) {
    if (view.details.empty()) return;
    auto details = std::make_shared<LayerDetails>(*view.details[index]);
    details->statistics = shown;
    view.details[index] = std::move(details);
  };
  if (channels) return set_statistics(0, show_channels(layers.front(), *channels, whole));
  std::size_t index = 0;
  for (const auto& [layer, shown] : first_layers(first, *frame, whole, false)) {
    layers[index] = layer;
    set_statistics(index++, shown);
  }
}

Layer Input::plain_layer() const {
  Layer layer{.volume = load().volume};
  select(layer);
  return layer;
}

Layer Input::one_frame() const {
  Layer layer = plain_layer();
  if (!frame && layer.volume.frames > 1) {
    warn(fmt::format("{}: only the first of {} frames is used; --frame chooses", layer.volume.name,
                     layer.volume.frames));
  }
  return layer;
}

SavedView Input::first_view(std::optional<glm::ivec2> size, const std::function<Engine&()>& engine) const {
  load_options();  // refuses flags that a view would ignore
  const bool from_view = is_view(files.front());
  SavedView saved = from_view ? open_view(files.front(), engine, false) : SavedView{};
  for (const std::string& warning : saved.warnings) warn(warning);
  View& view = saved.view;
  for (const auto& details : view.details) {
    refuse_if_replaced(details->file.path, details->format, details->origin);
    if (details->recipe)
      for_each_file(*details->recipe, [&](const std::filesystem::path& file) { refuse_if_replaced(file); });
  }
  view.details.clear();
  for (std::size_t i = from_view ? 1 : 0; i < files.size(); ++i) {
    LoadedVolume loaded = i == 0 ? load() : load_and_warn(files[i], further_options(files[i], load_options()));
    refuse_if_replaced(files[i], loaded.format, loaded.origin);
    if (const auto warning = view.empty() ? std::nullopt : misplacement(view.base(), loaded.volume)) warn(*warning);
    for (auto& [layer, statistics] : first_layers(loaded.volume, 0, complete_statistics(loaded), i > 0)) {
      view.scene.layers.push_back(std::move(layer));
    }
  }
  if (!from_view) {
    view.slice_size = view.volume_size = size.value_or(kDefaultPictureSize);
    view.plane = fitted_plane(view.base(), view.scene.sampler.space, 2, view.slice_size);
    view.camera.distance = fitted_distance(view.camera, view.base(), view.volume_size);
  } else if (size) {
    saved.line_width = scale_for_size(saved.line_width, view.slice_size, *size);
    resize_slice(view, *size);
    resize_volume(view, *size);
  }
  return saved;
}

void Input::insist_on_gpu(Engine& engine, const Scene& scene) const {
  if (backend.choice != BackendChoice::Cuda || prepare_scene(engine, scene, true)) return;
  warn(fmt::format("{}: no texture has room for it, so its voxels go through the simulated texture unit",
                   scene.layers.front().volume.name));
}

std::future<std::unique_ptr<Engine>> Input::start_engine() const {
  return std::async(std::launch::async,
                    [options = backend] { return std::make_unique<Engine>(choose_backend(options).backend); });
}

}  // namespace voxloupe
