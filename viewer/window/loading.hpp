#pragma once

#include "viewer/state/jobs.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/window/renderer.hpp"

namespace voxloupe {

struct LoadRequest {
  std::vector<FileRequest> files;
  bool as_overlays = false;           // otherwise the first file replaces the view, and the others lie over it
  std::function<void(View&)> adjust;  // is applied to the view afterwards; may be empty, and may throw Error
};

std::string load_title(const LoadRequest& request);

/// The work of a job: reads the files, and readies them on the engine. If the file that would replace the view fails,
/// the view stays as it is; an overlay that fails is left out.
Jobs::Outcome load_files(const LoadRequest& request, const std::shared_future<StartedEngine>& engine,
                         const Progress& progress);

}  // namespace voxloupe
