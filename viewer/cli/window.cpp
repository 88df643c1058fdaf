#include "viewer/window/window.hpp"

#include "viewer/cli/input.hpp"
#include "viewer/cli/values.hpp"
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
    flags.group("Debugging");
    flags.toggle("--compare", "Starts with the first two files side by side, and their difference",
                 [this] { compare_ = true; });
    flags.toggle("--listen", "Shows the arrays that your running programs push", [this] { listen_ = true; });
    flags.value("--history", "1G", "The most memory for the recent pushes of live layers; 0 keeps none",
                [this](const std::string& text) { history_bytes_ = text == "0" ? 0 : parse_bytes(text); });
  }

  void run() const {
    if (compare_ && input_.files.size() < 2 && !listen_) misuse("--compare needs two files");
    OpenRequest first = input_.request();
    first.automatic = view_flags_.automatic();
    first.adjust = [this](View& view) { view_flags_.apply(view); };
    run_window({.first = first,
                .backend = input_.backend,
                .listen = listen_,
                .history_bytes = history_bytes_,
                .compare = compare_});
  }

 private:
  Input input_;
  ViewFlags view_flags_;
  bool listen_ = false;
  std::optional<std::size_t> history_bytes_;
  bool compare_ = false;
};

}  // namespace

Command window_command() {
  return {"", "A volume viewer that shows what a 3D texture really holds. With no file, it opens a phantom.",
          "voxloupe ct.nii.gz labels.nii.gz", declare<Window>};
}

}  // namespace voxloupe
