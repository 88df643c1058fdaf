#include "viewer/cli/input.hpp"
#include "viewer/script/server.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/window/window.hpp"

namespace voxloupe {
namespace {

class Script {
 public:
  explicit Script(Flags& flags) : input_(flags, Flags::Count::Optional) {
    flags.group("The viewer");
    flags.toggle("--window", "Opens the window", [this] { window_ = true; });
    flags.toggle("--listen", "Also shows the arrays that other programs push", [this] { listen_ = true; });
  }

  void run() const {
    if (!window_) run_without_window(input_.backend, listen_, compose_export);
    run_window({.backend = input_.backend, .listen = listen_, .scripted = true});
  }

 private:
  Input input_;
  bool window_ = false;
  bool listen_ = false;
};

}  // namespace

Command script_command() {
  return {"--script", "Answers the calls of Python's voxloupe.Viewer, which starts it", "voxloupe.Viewer(window=False)",
          declare<Script>};
}

}  // namespace voxloupe
