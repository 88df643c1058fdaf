#pragma once

#include "core/backend/backend.hpp"
#include "viewer/control/loading.hpp"

namespace voxloupe {

struct WindowOptions {
  OpenRequest first;  // with no files, a phantom opens
  BackendOptions backend;
  bool listen = false;                       // for programs' volumes; with no files, no phantom opens then
  bool scripted = false;                     // a script drives it: see viewer/script/server.hpp
  std::optional<std::size_t> history_bytes;  // as Controller::listen takes it
  bool compare = false;                      // starts in Compare, with the first two layers
};

/// Runs until the user quits. Throws Error where no window can be opened.
void run_window(const WindowOptions& options);

struct MachineReport {
  ChosenBackend chosen;
  GpuUuid window_gpu{};
  std::string opengl;  // the device and version, or why there is none
  std::string path;    // the way that frames take
  std::string reason;
};

/// Opens a hidden window, starts the back end that would draw it, and finds out how frames would reach it. Having no
/// display is reported, not thrown.
MachineReport probe_machine(BackendOptions options);

}  // namespace voxloupe
