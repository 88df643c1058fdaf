#pragma once

#include <map>
#include <span>

#include "core/io/load.hpp"
#include "core/scene/operation.hpp"

namespace voxloupe {

/// Names a data set through all its versions. 0 is that of none.
enum class DataId : std::uint64_t {};

/// Any thread may call these.
DataId new_data_id();
LayerId new_layer_id();

/// A file, and how to read it.
struct FileRequest {
  std::filesystem::path path;
  LoadOptions options;

  bool operator==(const FileRequest&) const = default;
};

/// What stands for the file of a volume that a program pushes.
FileRequest live_file(const std::string& name);
bool is_live(const FileRequest& file);

/// How to make a volume from a file. It holds no voxels.
struct Recipe {
  struct Step {
    Channels channels;  // how the step reduces its input
    Sampler sampler;
    Operation operation;                    // of a Subtract's `other`, only `channels` counts
    std::shared_ptr<const Recipe> operand;  // the volume that a Subtract takes away; otherwise null
  };

  FileRequest file;
  int frame = 0;
  std::vector<Step> steps;  // none for the file's own voxels
  std::string checksum;     // the voxel_checksum of the frame that the steps began with; may be empty
};

/// The file that it begins with, and those of its operands.
std::vector<FileRequest> files_of(const Recipe& recipe);

/// What is known of a data set's values, with its channels shown in one way.
struct ShownValues {
  /// `automatic` has the voxels that were counted.
  ShownValues(Layer automatic, Statistics counted);

  Layer look;              // the channels, and the contrast that suits the values; it has no voxels
  std::uint64_t revision;  // of the voxels that were counted
  bool flat;               // all values are equal, so `look` had nothing to go by
  std::shared_ptr<const Statistics> statistics;
};

/// One version of a file's, a program's or an operation's voxels, with all that is known of them. Once it is shared it
/// never changes, so any thread may read it. A DataStore has the latest version.
struct DataSet {
  DataId id{};
  Volume volume;
  FileRequest file;  // of a result, the one that it began with
  std::string format;
  std::string file_type;
  std::vector<Note> notes;
  Origin origin;
  bool overlay = false;            // it came to lie over other layers, and its automatic looks are an overlay's
  std::vector<ShownValues> shown;  // may be empty in a command, which counts only what it must
  std::optional<glm::ivec3> labelled_voxel;  // of a label map whose middle slice is empty

  // Of the result of field operations.
  std::optional<Recipe> recipe;
  DataId source{};                         // what the last step was applied to
  std::map<DataId, std::uint64_t> inputs;  // the revisions of all that it was made from

  bool is_pushed() const { return !recipe && is_live(file); }
  /// All the files that it is read or made from.
  std::vector<FileRequest> files() const { return recipe ? files_of(*recipe) : std::vector{file}; }
  /// Whether no file has its voxels, or those that it was made from.
  bool needs_snapshot() const;

  /// Null where the values have not been counted with these channels.
  const ShownValues* find_shown(Channels channels) const;
  /// The same, but the first stand in for those that are lacking.
  const ShownValues& shown_as(Channels channels) const;
  void set_shown(ShownValues values);
  /// Sets each of `counted`, unless the values that it has are of later voxels.
  void merge_shown(std::span<const ShownValues> counted);
};

/// Of the values that a layer shows.
inline const Statistics& statistics_of(const Layer& layer) { return *layer.data->shown_as(layer.channels).statistics; }

/// Makes layers show a data set, and gives those that have no id one.
void attach(std::span<Layer> layers, DataSet data);

}  // namespace voxloupe
