#pragma once

#include "viewer/files/view_file.hpp"
#include "viewer/window/renderer.hpp"

namespace voxloupe {

struct LoadRequest {
  std::vector<FileRequest> files;
  bool as_overlays = false;           // otherwise the first file replaces the view, and the others lie over it
  std::function<void(View&)> adjust;  // is applied to the view afterwards; may be empty, and may throw Error
  std::shared_ptr<const LoadedVolume> first_read;  // where the first file has been read already
};

/// The first file of a request cannot be opened until the user has said more. Where the request has `first_read`, that
/// is one of several series to choose from; otherwise the file is headerless.
struct LoadQuestion {
  LoadRequest request;
  std::uint64_t raw_bytes = 0;
};

struct LoadResult {
  std::optional<SavedView> saved;  // where the first file is a view; `layers` then lie over it
  std::vector<OpenedLayer> layers;
  std::vector<FileRequest> opened;  // as they would be opened again
  std::vector<Message> messages;
  std::vector<LoadQuestion> questions;
};

std::string load_title(const LoadRequest& request);

/// Reads the files, and readies them on the engine. Throws Error where the file that would replace the view fails; an
/// overlay that fails is left out.
LoadResult load_files(const LoadRequest& request, const std::shared_future<StartedEngine>& engine,
                      const Progress& progress);

}  // namespace voxloupe
