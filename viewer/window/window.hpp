#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/backend/backend.hpp"
#include "core/io/load.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

struct WindowOptions {
  std::vector<std::filesystem::path> files;  // further files are overlays; with none, a phantom opens
  LoadOptions load;                          // for the first file
  BackendOptions backend;
  std::function<void(View&)> apply_flags;  // called once on the first view, when the files have loaded; may throw Error
  bool listen = false;                     // for programs' volumes; with no files, no phantom opens then
};

/// Runs until the user quits. Throws Error where no window can be opened.
void run_window(const WindowOptions& options);

struct DisplayReport {
  std::string opengl;  // the device and version, or why there is none
  std::string path;    // the way that frames take
  std::string reason;
};

/// Opens a hidden window, and finds out how frames would reach it. Having no display is reported, not thrown.
DisplayReport probe_display(const ChosenBackend& backend);

}  // namespace voxloupe
