#pragma once

#include "viewer/cli/command.hpp"
#include "viewer/control/controller.hpp"

namespace voxloupe {

constexpr glm::ivec2 kDefaultPictureSize{800};

/// The files to open, and the flags that every command has.
class Input {
 public:
  /// With Count::Optional there is no FILE; with Any or AtLeastOne, further files are overlays.
  Input(Flags& flags, Flags::Count count);

  std::vector<std::filesystem::path> files;
  BackendOptions backend;
  Selection selection;
  Automatic automatic;

  LoadOptions load_options() const;
  OpenRequest request() const;

  /// Has a controller open the files, and prints their warnings. With Purpose::Values, only the first is opened. A
  /// picture has the middle axial slice and the camera fitted to `size`, and a saved view is framed for it, or without
  /// one keeps its own. Before anything is read, and again after, `outputs` are held to check_outputs.
  std::unique_ptr<Controller> open(Purpose purpose, std::span<const std::filesystem::path> outputs = {},
                                   std::optional<glm::ivec2> size = {}) const;

  /// The first layer, with a warning where other frames are left out and --frame was not given.
  const Layer& one_frame(const Controller& controller) const;

  /// The same straight from the first file, for work that needs no engine.
  Layer load_layer(bool warns_of_frames = true) const;

  /// The channel that --channels names, for a command that cannot combine channels. `verb` begins the refusal of that,
  /// as in "diff compares".
  std::optional<int> one_channel(const char* verb) const;

  /// Under --backend cuda, brings a scene into textures however long that takes, and warns where they cannot hold it.
  void insist_on_gpu(Engine& engine, const Scene& scene) const;

 private:
  LoadOptions load_;
  std::optional<glm::ivec3> dims_;
  std::optional<ScalarType> type_;
  std::optional<std::uint64_t> offset_;
  bool big_endian_ = false;
  std::optional<int> components_;
  std::optional<std::array<std::uint64_t, 2>> pitches_;
  bool allows_remote_ = false;
  bool takes_geometry_ = false;
};

/// Opens a file, and prints its warnings.
LoadedVolume load_and_warn(const std::filesystem::path& path, const LoadOptions& options,
                           const Progress& progress = {});

/// For a command that reads few chunks twice, to which a larger cache would be of no use.
void shrink_chunk_cache();

}  // namespace voxloupe
