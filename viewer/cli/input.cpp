#include "viewer/cli/input.hpp"

#include "core/engine/slice.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/letters.hpp"
#include "core/volume/chunk_cache.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

glm::ivec3 parse_dims(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> parts = split(lower, lower.find('x') == std::string::npos ? ',' : 'x');
  if (parts.size() != 3) misuse("expected three sizes, as in 256,256,128");
  return {parse_integer(parts[0], 1), parse_integer(parts[1], 1), parse_integer(parts[2], 1)};
}

Channels parse_channels(std::string_view text) {
  if (!text.empty() && std::isdigit(text.front()) != 0) return {ChannelMode::Single, int(parse_integer(text, 0))};
  const std::optional<ChannelMode> mode = from_name<ChannelMode>(lower_case(text));
  if (!mode || mode == ChannelMode::Single) misuse("expected sum, magnitude, phase, color or a channel's number");
  return {*mode};
}

void warn_of_frames(const Volume& volume) {
  if (volume.frames > 1)
    warn(fmt::format("{}: only the first of {} frames is used; --frame chooses", volume.name, volume.frames));
}

}  // namespace

Input::Input(Flags& flags, Flags::Count count) {
  using Text = const std::string&;
  if (count != Flags::Count::Optional) {
    const std::string help = "A volume file, a folder of slices, a store or its http(s) address, or phantom:NAME";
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
  flags.value("--components", "N", "Its values for each voxel, such as 4 for float4",
              [this](Text text) { components_ = parse_integer(text, 1, 1 << 16); });
  flags.value("--pitch", "ROW[,SLICE]", "Its bytes from row to row, and from slice to slice", [this](Text text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() > 2) misuse("expected the bytes of a row, and perhaps of a slice, as in 1024,262144");
    pitches_.emplace();
    for (std::size_t i = 0; i < parts.size(); ++i) (*pitches_)[i] = parse_integer(parts[i], 0, std::int64_t{1} << 53);
  });
  flags.value("--spacing", "X,Y,Z", "Overrides the file's", [this](Text text) {
    load_.spacing = parse_vector(text);
    if (!glm::all(glm::greaterThan(*load_.spacing, glm::dvec3(0)))) misuse("each spacing must be above 0");
  });
  flags.value("--axes", "zyxc", "What an array's or a raw file's axes are, slowest first, from t z y x c",
              [this](Text text) { load_.axes = lower_case(text); });
  flags.value("--series", "N", "Which series of a DICOM folder or a container, from 0; info lists them",
              [this](Text text) { load_.series = parse_integer(text, 0); });
  flags.value("--dataset", "PATH", "Which array or image of a container; info lists them",
              [this](Text text) { load_.dataset = text; });
  flags.value("--resolution", "N", "Which stored level of a pyramid, from 0, the finest",
              [this](Text text) { load_.resolution = int(parse_integer(text, 0)); });
  flags.toggle("--suv", "Gives a DICOM PET series' values as body-weight SUV", [this] { load_.suv = true; });
  flags.value("--frame", "N", "The time point, from 0",
              [this](Text text) { selection.frame = parse_integer(text, 0); });
  flags.value("--channels", "sum|magnitude|phase|color|N", "Reduces a voxel's channels to one value, after filtering",
              [this](Text text) { selection.channels = parse_channels(text); });
  if (count == Flags::Count::Any || count == Flags::Count::AtLeastOne) {
    flags.toggle("--take-geometry", "Further files of the first's shape that have no geometry take the first's",
                 [this] { takes_geometry_ = true; });
    flags.toggle("--allow-remote", "Lets a saved view fetch from the http(s) addresses that it names",
                 [this] { allows_remote_ = true; });
  }
  flags.group("Processor");
  flags.value("--backend", choices<BackendChoice>(), "auto, the default, prefers CUDA",
              [this](Text text) { backend.choice = parse_choice<BackendChoice>(text); });
  flags.value("--gpu", "N", "Which GPU, from 0; doctor lists them. By default the one that draws the window",
              [this](Text text) { backend.gpu = int(parse_integer(text, 0)); });
  flags.value("--gpu-memory", "8G", "The most GPU memory to use",
              [this](Text text) { backend.gpu_memory = parse_bytes(text); });
  flags.value("--host-memory", "2G", "The most voxel data to hold on the host, with the CPU back end's textures",
              [](Text text) {
                const std::size_t bytes = parse_bytes(text);
                set_chunk_cache_limit(bytes / 4);
                limit_voxel_memory(bytes);
              });
}

LoadOptions Input::load_options() const {
  LoadOptions options = load_;
  if (dims_ && type_) {
    const auto [row, slice] = pitches_.value_or(std::array<std::uint64_t, 2>{});
    options.raw = RawLayout{*dims_, *type_, offset_.value_or(0), big_endian_, components_.value_or(1), row, slice};
  } else if (dims_ || type_ || offset_ || big_endian_ || components_ || pitches_) {
    misuse("a headerless raw file needs both --dims X,Y,Z and --type");
  }
  if (options != LoadOptions{} && !files.empty() && is_view(files.front())) {
    misuse(
        "a saved view says how its files are read, and takes no --dims, --type, --spacing, --axes, --series, "
        "--dataset, --resolution or --suv");
  }
  return options;
}

LoadedVolume load_and_warn(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress) {
  refuse_view(path);
  LoadedVolume loaded = load_volume(path, options, progress);
  for (const Note& note : loaded.notes) {
    if (note.warning) warn(fmt::format("{}: {}", path.string(), note.text));
  }
  return loaded;
}

void shrink_chunk_cache() { set_chunk_cache_limit(std::min<std::size_t>(chunk_cache_limit(), 64 << 20)); }

std::optional<int> Input::one_channel(const char* verb) const {
  const Channels channels = selection.channels.value_or(Channels{});
  if (channels.mode == ChannelMode::Color) return std::nullopt;
  if (channels.mode != ChannelMode::Single) misuse("{} all channels, or the one whose number --channels gives", verb);
  return channels.index;
}

OpenRequest Input::request() const {
  OpenRequest request{.selection = selection,
                      .automatic = automatic,
                      .takes_geometry = takes_geometry_,
                      .allows_remote = allows_remote_};
  const LoadOptions first = load_options();
  for (const auto& file : files)
    request.files.push_back({file, request.files.empty() ? first : further_options(file, first)});
  // A PET is usually laid over its CT.
  if (files.size() > 1) request.files.back().options.suv = std::exchange(request.files.front().options.suv, false);
  return request;
}

std::unique_ptr<Controller> Input::open(Purpose purpose, std::span<const std::filesystem::path> outputs,
                                        std::optional<glm::ivec2> size) const {
  OpenRequest wanted = request();
  if (purpose == Purpose::Values) wanted.files.resize(1);
  check_outputs(outputs, files);
  auto controller = std::make_unique<Controller>(Controller::Options{backend, purpose});
  Workspace& workspace = controller->workspace();
  View& view = workspace.view;
  view.slice_size = view.volume_size = size.value_or(kDefaultPictureSize);
  controller->commit();
  controller->open(std::move(wanted));
  controller->finish();
  for (const Message& message : workspace.messages) warn(message.text);
  check_outputs(outputs, input_files(view.scene.layers));
  if (size && is_view(files.front())) {
    workspace.line_width = scale_for_size(workspace.line_width, view.slice_size, *size);
    resize_slice(view, *size);
    resize_volume(view, *size);
  }
  return controller;
}

const Layer& Input::one_frame(const Controller& controller) const {
  const Layer& layer = controller.view().scene.layers.front();
  if (!selection.frame) warn_of_frames(layer.volume);
  return layer;
}

Layer Input::load_layer(bool warns_of_frames) const {
  Layer layer{load_and_warn(files.front(), load_options()).volume, selection.frame.value_or(0),
              selection.channels.value_or(Channels{})};
  check_selection(layer);
  if (warns_of_frames && !selection.frame) warn_of_frames(layer.volume);
  return layer;
}

void Input::insist_on_gpu(Engine& engine, const Scene& scene) const {
  if (backend.choice != BackendChoice::Cuda || upload_scene(engine, scene, true)) return;
  warn(fmt::format("{}: it is too large for a texture, so arithmetic does the texture unit's filtering",
                   scene.layers.front().volume.name));
}

}  // namespace voxloupe
