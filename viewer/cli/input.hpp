#pragma once

#include <future>

#include "core/engine/engine.hpp"
#include "core/io/load.hpp"
#include "viewer/cli/command.hpp"
#include "viewer/files/view_file.hpp"

namespace voxloupe {

constexpr glm::ivec2 kDefaultPictureSize{800};

/// The files to open, and the flags that every command has.
class Input {
 public:
  /// With Count::Optional there is no FILE; with Any or AtLeastOne, further files are overlays.
  Input(Flags& flags, Flags::Count count);

  std::vector<std::filesystem::path> files;
  BackendOptions backend;
  std::optional<int> frame;
  std::optional<Channels> channels;

  /// Checks that a command's outputs can be written, and refuses from then on to read a file that one would replace.
  void will_write(std::vector<std::filesystem::path> outputs);
  void refuse_if_replaced(const std::filesystem::path& file) const;

  LoadOptions load_options() const;
  /// Opens the first file, and prints its warnings.
  LoadedVolume load() const;
  /// The first file's values as they are, at --frame and with --channels.
  Layer plain_layer() const;
  /// The same, with a warning where other frames are left out and --frame was not given.
  Layer one_frame() const;
  /// All files as the window would first show them, with the middle axial slice and the camera fitted to `size`. A
  /// saved view is framed for it. Without a size, a saved view keeps its own. `engine` makes its results again.
  SavedView first_view(std::optional<glm::ivec2> size, const std::function<Engine&()>& engine) const;
  /// Applies --frame and --channels to the first file's layers.
  void select(View& view) const;

  /// Under --backend cuda, brings a scene into textures however long that takes, and warns where they cannot hold it.
  void insist_on_gpu(Engine& engine, const Scene& scene) const;

  /// Starts the back end on another thread, since CUDA takes as long as most files do.
  std::future<std::unique_ptr<Engine>> start_engine() const;

 private:
  void select(Layer& layer) const;
  /// For all the files that a volume was read from.
  void refuse_if_replaced(const std::filesystem::path& file, const std::string& format, const Origin& origin) const;

  std::vector<std::filesystem::path> outputs_;  // those that exist already
  LoadOptions load_;
  std::optional<glm::ivec3> dims_;
  std::optional<ScalarType> type_;
  std::optional<std::uint64_t> offset_;
  bool big_endian_ = false;
};

/// Opens a file, and prints its warnings.
LoadedVolume load_and_warn(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace voxloupe
