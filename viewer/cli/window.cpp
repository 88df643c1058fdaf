#include "viewer/window/window.hpp"

#include "viewer/cli/input.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {
namespace {

class Window {
 public:
  explicit Window(Flags& flags) : input_(flags, Flags::Count::Any), view_flags_(flags) {
    view_flags_.declare_sampler();
    view_flags_.declare_plane();
    view_flags_.declare_colors();
    view_flags_.declare_3d();
    flags.group("Live volumes");
    flags.toggle("--listen", "Show the arrays that your running programs push", [this] { listen_ = true; });
  }

  void run() const {
    OpenRequest first = input_.request();
    first.automatic = view_flags_.automatic();
    first.adjust = [this](View& view) { view_flags_.apply(view); };
    run_window({first, input_.backend, listen_});
  }

 private:
  Input input_;
  ViewFlags view_flags_;
  bool listen_ = false;
};

}  // namespace

Command window_command() {
  return {"", "A volume viewer that shows what a 3D texture really holds. With no file, it opens a phantom.",
          "voxloupe ct.nii.gz labels.nii.gz", declare<Window>};
}

}  // namespace voxloupe
