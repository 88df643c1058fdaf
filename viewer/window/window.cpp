#include "viewer/window/window.hpp"

#include <GLFW/glfw3.h>

#include "viewer/files/reading.hpp"
#include "viewer/files/settings.hpp"
#include "viewer/files/view_command.hpp"
#include "viewer/files/view_snapshots.hpp"
#include "viewer/ui/fonts.hpp"
#include "viewer/ui/ui.hpp"
#include "viewer/window/counter.hpp"
#include "viewer/window/exporting.hpp"
#include "viewer/window/fields.hpp"
#include "viewer/window/gpu_loss.hpp"
#include "viewer/window/imgui_platform.hpp"
#include "viewer/window/lifeline.hpp"
#include "viewer/window/live_layers.hpp"
#include "viewer/window/opener.hpp"
#include "viewer/window/probe.hpp"

namespace voxloupe {
namespace {

constexpr int kSettlingFrames = 2;          // ImGui sizes and places some things a frame or two late
constexpr double kProgressInterval = 0.05;  // seconds

class Application final : public Services {
 public:
  Application(const WindowOptions& options, std::shared_future<StartedEngine> engine)
      : renderer_(std::move(engine), glfwPostEmptyEvent) {
    LoadRequest request{.adjust = [apply = options.apply_flags](View& view) {
      const Filter before = view.scene.sampler.filter;
      if (apply) apply(view);
      Filter& compared = view.comparison.sampler.filter;
      if (compared == view.scene.sampler.filter) compared = before;
    }};
    for (const auto& path : options.files) request.files.push_back({path, further_options(path, options.load)});
    if (options.listen) live_.listen(request.files.empty() ? request.adjust : nullptr);
    if (request.files.empty() && !options.listen) request.files.push_back({"phantom:head"});
    if (!request.files.empty()) {
      request.files.front().options = options.load;
      opener_.open(request);
    }
    window_.show(remembered().window_size);
  }

  void run() {
    while (glfwWindowShouldClose(window_.handle()) == GLFW_FALSE) {
      draw_frame();
      wait();
    }
    remember([&](Settings& settings) { settings.window_size = window_.unscaled_size(); });
    // Jobs and painters may take a moment to stop.
    glfwHideWindow(window_.handle());
  }

  void open(std::vector<FileRequest> files, bool as_overlays) override {
    opener_.open({std::move(files), as_overlays && !workspace_.view.empty()});
  }
  std::vector<FileRequest> recent_files() const override { return remembered().recent; }
  void save_view(const std::filesystem::path& path) override {
    const SavedView saved{workspace_.view, ui_scale(), workspace_.arrangement, int(workspace_.selected_index())};
    auto done = [this, path](Workspace&) {
      remember([&](Settings& settings) { settings.add_recent({path}); });
      ui_.confirm("Saved " + path.filename().string());
    };
    if (!any_live_layer()) {
      voxloupe::save_view(path, saved);
      return done(workspace_);
    }
    jobs_.start("Saving " + path.filename().string(), [=](const Progress& progress) {
      save_view_with_snapshots(path, saved, progress);
      return Jobs::Outcome(done);
    });
  }
  void export_pictures(std::vector<Sheet> sheets) override {
    const std::string what =
        sheets.size() > 1 ? fmt::format("{} frames", sheets.size()) : sheets.front().path.filename().string();
    jobs_.start("Exporting " + what,
                [this, what, sheets = std::move(sheets), engine = renderer_.engine()](const Progress& progress) {
                  export_sheets(*engine.get().engine, sheets, progress);
                  return [this, what](Workspace&) { ui_.confirm("Exported " + what); };
                });
  }
  std::string command_for(const PictureRequest& request, const std::string& output) const override {
    if (any_live_layer())
      fail("No command can read a live layer. Save the view, which keeps its voxels, and draw that.");
    return picture_command(workspace_.view, request, output);
  }
  std::string draw_picture(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                           ImDrawList& list, const Rect& area) override {
    return renderer_.draw(name, request, strokes, list, area);
  }
  FieldServices& fields() override { return fields_; }
  const RenderStatus& render_status() const override { return renderer_.status(); }
  std::string opengl() const override { return window_.opengl(); }
  void quit() override { glfwSetWindowShouldClose(window_.handle(), GLFW_TRUE); }

 private:
  bool any_live_layer() const {
    return std::ranges::any_of(workspace_.view.details, [](const auto& details) { return rests_on_live(*details); });
  }

  void draw_frame() {
    // Polling swallows a wake-up, so it comes before the frame looks at what the other threads have done.
    glfwPollEvents();
    lifeline_.begin_frame();
    const bool renewed = live_.begin_frame();
    const Workspace before = workspace_;
    const Dialog* dialog_before = ui_.dialog.get();
    const std::size_t jobs_before = jobs_.running().size();
    const std::vector<InputEvent> events = input_.take_frame();
    FrameInput frame{.any = !events.empty()};
    for (const InputEvent& event : events) {
      if (event.kind == InputEvent::Kind::Key) frame.chord = chord_of(event);
      if (event.kind == InputEvent::Kind::Drop) frame.dropped = event.paths;
      if (event.kind == InputEvent::Kind::Key && event.code == GLFW_KEY_PAUSE && event.action == GLFW_RELEASE)
        ++pauses_;
    }

    renderer_.begin_frame();
    if (const auto lost = renderer_.take_lost_gpu()) drop_gpu_layers(ui_, *lost->backend, lost->cause);
    imgui_.begin_frame(events);
    draw_ui(ui_, frame);
    const bool shown = imgui_.end_frame(!input_.empty());
    renderer_.end_frame();
    fields_.end_frame();

    // After drawing, so that a new view is framed for the panes as they are.
    jobs_.collect(workspace_);
    ui_.history.observe_alone(workspace_.view);
    opener_.ask();
    // Opening a file clears the messages.
    if (settings_notice_ && jobs_.running().empty()) workspace_.report({*std::exchange(settings_notice_, {}), false});
    counter_.update();
    live_.end_frame();
    const bool changed = frame.any || renewed || workspace_ != before || ui_.dialog.get() != dialog_before ||
                         jobs_.running().size() != jobs_before;
    settling_ = changed ? kSettlingFrames : std::max(settling_ - 1, 0);

    const View& view = workspace_.view;
    window_.set_title(view.empty() ? "voxloupe" : view.base().name + " - voxloupe");
    const bool at_rest =
        !busy() && jobs_.running().empty() && renderer_.status().finished && fields_.answered() && live_.at_rest();
    if (shown) probe_.update(window_, ui_, {input_.empty() && settling_ == 0, at_rest, pauses_});
  }

  bool busy() const { return !input_.empty() || settling_ > 0 || renderer_.wants_frame(); }

  void wait() {
    if (busy()) return;
    if (!jobs_.running().empty() || !renderer_.started() || renderer_.preparing()) {
      glfwWaitEventsTimeout(kProgressInterval);
    } else if (ui_.wake_after && glfwGetWindowAttrib(window_.handle(), GLFW_ICONIFIED) == GLFW_FALSE) {
      glfwWaitEventsTimeout(*ui_.wake_after);
    } else {
      glfwWaitEvents();
    }
  }

  Lifeline lifeline_;
  std::optional<std::string> settings_notice_ = set_damaged_settings_aside();
  // Threads that wake the window, and owners of OpenGL objects, come after it, and so end before it.
  GlfwWindow window_;
  InputQueue input_{window_};
  ImGuiPlatform imgui_{window_};
  Renderer renderer_;
  Fields fields_{renderer_, glfwPostEmptyEvent};
  Workspace workspace_;
  Jobs jobs_{glfwPostEmptyEvent};
  Ui ui_{workspace_, jobs_, *this};
  Opener opener_{ui_, renderer_};
  Counter counter_{ui_};
  LiveLayers live_{ui_, renderer_, glfwPostEmptyEvent};
  Probe probe_;
  int settling_ = kSettlingFrames;
  std::size_t pauses_ = 0;
};

}  // namespace

void run_window(const WindowOptions& options) { Application(options, start_engine(options.backend)).run(); }

}  // namespace voxloupe
