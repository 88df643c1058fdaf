#pragma once

#include "core/engine/shared_engine.hpp"
#include "viewer/files/view_file.hpp"
#include "viewer/state/first_view.hpp"

namespace voxloupe {

/// The time point and the channels that are asked of the first file.
struct Selection {
  std::optional<int> frame;
  std::optional<Channels> channels;
};

/// What files are opened for decides how much is done with them.
enum class Purpose {
  Values,   // one layer that shows the file's own values, none of which is read yet
  Picture,  // layers with contrast to suit; anything that is wrong or unclear is an Error
  Window,   // the same with the voxels in memory; what is unclear is asked, and an overlay that fails is left out
  Script,   // a Picture that lasts: the voxels are in memory unless they are in chunks, and all layers are counted
};

struct OpenRequest {
  std::vector<FileRequest> files;
  bool as_overlays = false;  // otherwise the first file replaces the view, and the others lie over it
  Selection selection;
  Automatic automatic;
  bool takes_geometry = false;        // overlays that could_take_geometry do
  std::function<void(View&)> adjust;  // is applied to the view afterwards; may be empty, and may throw Error
  bool recovered = false;             // the first file is a view that the user has not saved
  std::shared_ptr<const LoadedVolume> first_read;  // where the first file has been read already

  // An address among `files` is the user's own word, unless it is `remembered`. One in a saved view never is.
  bool remembered = false;                       // the files are from the list of recent ones
  std::vector<std::filesystem::path> confirmed;  // addresses that the user has seen, and agreed to
  bool allows_remote = false;                    // the user has agreed to any
};

/// The first file of a request cannot be opened until the user has said more.
struct OpenQuestion {
  /// For Series and Dataset, the request's `first_read` lists what there is to choose from.
  enum class Kind { RawLayout, Series, Dataset, Addresses };

  Kind kind;
  OpenRequest request;
  std::uint64_t raw_bytes = 0;
  std::vector<std::filesystem::path> addresses;  // that it would be read from
};

struct LoadResult {
  std::optional<SavedView> saved;  // where the first file is a view; `layers` then lie over it
  std::vector<Layer> layers;
  std::vector<FileRequest> opened;  // as they would be opened again
  std::vector<Message> messages;
  std::vector<OpenQuestion> questions;
};

/// Reads the files. Throws Error where the file that would replace the view fails.
LoadResult load_files(const OpenRequest& request, Purpose purpose, SharedEngine& engine, const Progress& progress);

/// Sets the frame of all layers, and the channels of the first, which then stands for all the layers of its data set.
/// It reads no voxels, and so leaves the contrast. Throws Error, and changes nothing, where the first has no such
/// thing.
void select(std::vector<Layer>& layers, const Selection& selection);

/// Throws Error for a view, in a place where only a volume will do.
void refuse_view(const std::filesystem::path& path);

}  // namespace voxloupe
