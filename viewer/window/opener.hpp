#pragma once

#include <deque>

#include "viewer/ui/ui.hpp"
#include "viewer/window/loading.hpp"

namespace voxloupe {

/// Opens files in the background, asks what they leave open, and puts them in the workspace.
class Opener {
 public:
  Opener(Ui& ui, const Renderer& renderer) : ui_(ui), renderer_(renderer) {}

  void open(LoadRequest request);
  /// Shows the next question, unless a dialog is open. Call it between frames.
  void ask();

 private:
  void finish(const LoadRequest& request, const LoadResult& result);
  void show(const LoadRequest& request, const LoadResult& result);

  Ui& ui_;
  const Renderer& renderer_;
  Jobs::Id replacing_job_ = 0;
  std::deque<LoadQuestion> questions_;
};

}  // namespace voxloupe
