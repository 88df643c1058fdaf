#include "viewer/window/window.hpp"

#include <GLFW/glfw3.h>

#include <future>

#include "viewer/files/settings.hpp"
#include "viewer/script/server.hpp"
#include "viewer/ui/dialogs/leave_dialogs.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/window/display_watch.hpp"
#include "viewer/window/imgui_platform.hpp"
#include "viewer/window/memory_reserve.hpp"
#include "viewer/window/probe.hpp"
#include "viewer/window/renderer.hpp"
#include "viewer/window/waker.hpp"

namespace voxloupe {
namespace {

constexpr int kSettlingFrames = 2;          // ImGui sizes and places some things a frame or two late
constexpr double kProgressInterval = 0.05;  // seconds
constexpr double kLongestTimedWait = 3600;
constexpr std::chrono::seconds kLongestOpening{10};
constexpr std::size_t kDriverBytes = 12 << 20;   // for a frame's commands, and for compiling a shader
constexpr std::size_t kScreenBytesPerPixel = 8;  // two buffers

/// The left side of Compare keeps a filter of its own, whichever the flags give the scene.
OpenRequest first_request(const WindowOptions& options) {
  OpenRequest request = options.first;
  request.adjust = [apply = options.first.adjust, compare = options.compare](View& view) {
    if (compare) view.comparison = {CompareSubject::Layers, CompareStyle::All};
    const Filter before = view.scene.sampler.filter;
    if (apply) apply(view);
    Filter& compared = view.comparison.sampler.filter;
    if (compared == view.scene.sampler.filter) compared = before;
  };
  if (request.files.empty() && !options.listen && !options.scripted) request.files.push_back({"phantom:head"});
  return request;
}

/// The engine starts while the window opens, and may ask for its GPU before that is known, or when it never will be.
BackendOptions with_window_gpu(BackendOptions options, std::promise<GpuUuid>& window_gpu) {
  options.window_gpu = [told = window_gpu.get_future().share()] {
    try {
      return told.wait_for(kLongestOpening) == std::future_status::ready ? told.get() : GpuUuid{};
    } catch (const std::future_error&) {
      return GpuUuid{};
    }
  };
  return options;
}

class Application final : public Services {
 public:
  Application(const WindowOptions& options, const std::shared_ptr<Waker>& waker, std::promise<GpuUuid> window_gpu = {})
      : controller_({with_window_gpu(options.backend, window_gpu), Purpose::Window, [waker] { waker->wake(); }}),
        window_gpu_(std::move(window_gpu)),
        window_(options.backend.choice),
        waking_(waker) {
    window_gpu_.set_value(window_.gpu_uuid());
    const OpenRequest request = first_request(options);
    if (options.listen) controller_.listen(request.files.empty() ? request : OpenRequest{}, options.history_bytes);
    if (options.compare) controller_.workspace().arrangement.choose(Layout::Compare);
    if (!request.files.empty()) controller_.open(request);
    if (options.scripted) script_.emplace(controller_, true, compose_export, [waker] { waker->wake(); });
    window_.show(remembered().window_size);
  }
  Application(const Application&) = delete;
  ~Application() override { abandon_downloads(); }

  void run() {
    while (!closes_) {
      draw_frame();
      wait();
    }
    remember([&](Settings& settings) { settings.window_size = window_.unscaled_size(); });
    // Tasks may take a moment to stop.
    glfwHideWindow(window_.handle());
  }

  PictureNote picture_note(const std::string& name) const override { return renderer_.note(name); }

  std::string draw_picture(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                           ImDrawList& list, const Rect& area) override {
    return renderer_.draw(name, request, strokes, list, area);
  }

  std::optional<DifferenceFigures> difference(const std::string& name) const override {
    return renderer_.difference(name);
  }

  const RenderStatus& render_status() const override { return renderer_.status(); }
  std::string opengl() const override { return window_.opengl(); }
  void close_window() override { closes_ = true; }

 private:
  FrameInput frame_input(const std::vector<InputEvent>& events) {
    FrameInput frame{.any = !events.empty(), .minimized = window_.is_minimized()};
    for (const InputEvent& event : events) {
      if (event.kind == InputEvent::Kind::Key) frame.chord = chord_of(event);
      if (event.kind == InputEvent::Kind::Drop) frame.dropped = event.paths;
      if (event.kind == InputEvent::Kind::Key && event.code == GLFW_KEY_PAUSE && event.action == GLFW_RELEASE)
        ++pauses_;
    }
    // The close button waits its turn, behind a key that saves.
    if (events.empty() && input_.empty() && window_.take_close_request()) {
      if (frame.minimized) glfwRestoreWindow(window_.handle());
      quit(ui_);
    }
    return frame;
  }

  /// The first view is framed for the panes, so they must have been laid out once.
  void update() {
    if (script_ && is_laid_out_) answer_script();
    if (std::exchange(is_laid_out_, true)) update_controller(ui_);
    if (script_) script_->poll();
    // Opening a file clears the messages.
    if (settings_notice_ && controller_.tasks().empty())
      ui_.workspace.report({*std::exchange(settings_notice_, {}), false});
    if (renderer_.begin_frame()) let_go_of_layers();  // the GPU has failed
  }

  void answer_script() {
    const View before = controller_.view();
    closes_ |= !script_->update();
    if (!keeps_layers(before, controller_.view())) let_go_of_layers();
  }

  /// These may hold the place of a layer that is gone.
  void let_go_of_layers() {
    ui_.dialog.reset();
    ui_.drag.reset();
    ui_.histogram_grab.reset();
  }

  /// Where OpenGL would find no memory, the screen stays as it is, and the title says why.
  void show_frame() {
    const glm::ivec2 size = window_.size();
    const std::size_t new_buffers = size == shown_size_ ? 0 : kScreenBytesPerPixel * voxel_count({size, 1});
    is_starved_ = !reserve_.make_room(kDriverBytes + new_buffers);
    if (!is_starved_) {
      imgui_.show(renderer_.contents());
      shown_size_ = size;
    }
    reserve_.refill();
  }

  std::string title() const {
    if (is_starved_) return "There is not enough memory to draw - voxloupe";
    const View& view = controller_.view();
    return view.empty() ? "voxloupe" : view.base().name + " - voxloupe";
  }

  void draw_frame() {
    // Polling swallows a wake-up, so it comes before the frame looks at what the other threads have done.
    glfwPollEvents();
    reserve_.refill();
    const Workspace before = ui_.workspace;
    const Dialog* dialog_before = ui_.dialog.get();
    const std::size_t tasks_before = controller_.tasks().shown().size();
    update();

    const std::vector<InputEvent> events = imgui_.takes_input() ? input_.take_frame() : std::vector<InputEvent>();
    const FrameInput frame = frame_input(events);
    imgui_.begin_frame(events);
    draw_ui(ui_, frame);
    if (input_.empty()) renderer_.admit_quick_frames();
    const bool shown = imgui_.end_frame(!input_.empty());
    if (shown) show_frame();
    renderer_.end_frame();
    readings_.end_frame(controller_.view());

    const bool changed = frame.any || ui_.workspace != before || ui_.dialog.get() != dialog_before ||
                         controller_.tasks().shown().size() != tasks_before;
    settling_ = changed ? kSettlingFrames : std::max(settling_ - 1, 0);
    window_.set_title(title());
    const bool settled = input_.empty() && settling_ == 0 && readings_.answered() && !controller_.tasks().any_short();
    const bool at_rest = settled && !busy() && renderer_.status().finished && controller_.at_rest();
    if (shown) probe_.update(window_, ui_, {settled, at_rest, pauses_});
  }

  bool busy() const { return closes_ || !input_.empty() || settling_ > 0 || renderer_.wants_frame(); }

  void wait() {
    if (busy()) return;
    double seconds = std::chrono::duration<double>(controller_.next_due() - Clock::now()).count();
    if (!controller_.tasks().shown().empty() || renderer_.is_loading() || is_starved_)
      seconds = std::min(seconds, kProgressInterval);
    if (ui_.wake_after && !window_.is_minimized()) seconds = std::min(seconds, *ui_.wake_after);
    if (seconds > kLongestTimedWait) return glfwWaitEvents();
    if (seconds > 0) glfwWaitEventsTimeout(seconds);
  }

  DisplayWatch display_watch_;
  MemoryReserve reserve_;
  std::optional<std::string> settings_notice_ = set_damaged_settings_aside();
  Controller controller_;             // before the window, so that the engine starts while that opens
  std::promise<GpuUuid> window_gpu_;  // ends before the controller, whose thread may be waiting for it
  GlfwWindow window_;
  Waker::Scope waking_;
  // Owners of OpenGL objects come after the window, and so end before it.
  InputQueue input_{window_};
  ImGuiPlatform imgui_{window_};
  Renderer renderer_{controller_.executor(), controller_.engine()};
  Readings readings_{controller_.executor(), controller_.engine()};
  Recovery recovery_{controller_};
  Ui ui_{controller_, readings_, recovery_, *this};
  std::optional<ScriptServer> script_;
  Probe probe_;
  int settling_ = kSettlingFrames;
  std::size_t pauses_ = 0;
  glm::ivec2 shown_size_{0};
  bool is_starved_ = false;
  bool is_laid_out_ = false;
  bool closes_ = false;
};

}  // namespace

void run_window(const WindowOptions& options) { Application(options, std::make_shared<Waker>()).run(); }

}  // namespace voxloupe
