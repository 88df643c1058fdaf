#include "core/support/letters.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/state/motion.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/export_preview.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/pane_choice.hpp"

namespace voxloupe {
namespace {

// In pixels at scale 1.
constexpr double kChoicesWidth = 496;
constexpr glm::dvec2 kPreviewRoom{360, 260};

/// A pane is exported as it is framed in the window, where it has this shape.
Workspace framed_as_shown(Workspace workspace, const ExportChoice& choice, glm::ivec2 shape) {
  if (choice.subject == Subject::Pane) workspace.view.slice_size = workspace.view.volume_size = shape;
  return workspace;
}

std::string as_sentence(const std::string& clause) {
  return (clause.starts_with("xDelta") ? clause : capitalized(clause)) + ".";
}

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(const Ui& ui)
      : choice_(ui.view().export_choice.value_or(
            ExportChoice{.keeps_shape = true, .annotations = usual_annotations(ui.view().scene)})),
        annotated_(!choice_.annotations.empty()) {
    choice_.pane = ui.hovered_pane.value_or(choice_.pane);
    if (!annotated_) choice_.annotations = usual_annotations(ui.view().scene);
    if (!motion_obstacle(ui.view(), choice_).empty()) choose_motion(Motion::Still);
  }

  std::string title() const override { return "Export a picture or a movie"; }
  double width() const override { return kChoicesWidth + 44 + (has_room_for_preview() ? kPreviewRoom.x + 24 : 0); }

  bool draw(Ui& ui) override {
    if (ui.view().empty()) return false;
    if (!ImGui::BeginTable("export", has_room_for_preview() ? 2 : 1, ImGuiTableFlags_NoClip)) return true;
    if (has_room_for_preview()) ImGui::TableSetupColumn("choices", ImGuiTableColumnFlags_WidthFixed, px(kChoicesWidth));
    ImGui::TableNextColumn();
    const glm::ivec2 shape = draw_subject(ui);
    draw_size(ui, shape);
    draw_background(ui);
    draw_annotations(ui);
    const bool can_move = draw_motion(ui);
    if (has_room_for_preview()) draw_preview(ui, shape, can_move);
    ImGui::EndTable();
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Export…", "Choose the file", can_move);
    if (answer == true) choose_file(ui, shape);
    return answer != false;
  }

 private:
  static bool has_room_for_preview() {
    return ImGui::GetIO().DisplaySize.x >= px(kChoicesWidth + kPreviewRoom.x + 100);
  }

  static bool count_field(Ui& ui, const char* id, int& count, int most, const std::string& tip) {
    return whole_field(ui, id, count, {1, double(most)}, {fmt::format("{}, up to {}", tip, most)}, px(72));
  }

  static void words_after(std::string_view words) {
    ImGui::SameLine();
    text(words, color::kDim);
  }

  /// Returns the size that the subject has in the window.
  glm::ivec2 draw_subject(Ui& ui) {
    const Choice subjects[] = {{"Pane", {"One pane"}},
                               {"Layout", {"All panes, as the window has them"}},
                               {"Mosaic", {"A grid of parallel slices, over a colour bar"}}};
    const bool has_slices = has_plane(ui.view());
    if (!has_slices && choice_.subject == Subject::Mosaic) choice_.subject = Subject::Pane;
    row("Picture");
    const std::span offered(subjects, has_slices ? 3 : 2);
    if (const auto picked = segmented(ui, "export.subject", offered, int(choice_.subject))) {
      choice_.subject = Subject(*picked);
      choice_.range.reset();
      choice_.size = {};
    }
    if (choice_.subject == Subject::Pane) return choose_pane(ui, choice_.pane);
    if (choice_.subject == Subject::Layout) {
      choice_.pane = PaneId::Slice;
      return layout_size(ui);
    }
    choose_pane(ui, choice_.pane, true);
    row("Slices");
    count_field(ui, "export.columns", choice_.grid.x, kMostMosaicSide, "The columns");
    words_after("×");
    ImGui::SameLine();
    count_field(ui, "export.rows", choice_.grid.y, kMostMosaicSide, "The rows");
    draw_range(ui);
    return glm::dvec2(mosaic_shape(ui.view(), drawn_choice())) * ui_scale();
  }

  void draw_range(Ui& ui) {
    row("Range");
    glm::dvec2 percent = choice_.slice_range() * 100.0;
    const float width = shared_width(2);
    bool changed = slider(ui, "export.from", percent.x, {0, 100}, "from %.0f %%",
                          {"The first slice, as a share of the way through the volume"}, width);
    ImGui::SameLine();
    changed |= slider(ui, "export.to", percent.y, {0, 100}, "to %.0f %%", {"The last slice"}, width);
    if (changed) choice_.range = percent / 100.0;
  }

  void draw_size(Ui& ui, glm::ivec2 shape) {
    const auto follow = [&](int axis) {
      if (!choice_.keeps_shape) return;
      const glm::dvec2 sides = shape;
      const double factor =
          std::min(choice_.size[axis] / sides[axis], kLargestPictureSide / std::max(sides.x, sides.y));
      choice_.size = glm::max(glm::round(sides * factor), 1.0);
    };
    if (choice_.size.x == 0) choice_.size = glm::min(2 * shape, kLargestPictureSide);
    if (std::exchange(shaped_for_, shape) != shape) follow(0);
    row("Size");
    for (int axis = 0; axis < 2; ++axis) {
      if (count_field(ui, axis == 0 ? "export.width" : "export.height", choice_.size[axis], kLargestPictureSide,
                      axis == 0 ? "The width in pixels" : "The height in pixels"))
        follow(axis);
      if (axis == 0) words_after("×");
      ImGui::SameLine(0, px(axis == 0 ? 6 : 16));
    }
    if (checkbox(ui, "export.shape", "Keep its shape", choice_.keeps_shape,
                 {"Otherwise the volume takes the same share of a picture of any shape"})) {
      follow(0);
    }
    ui.texts["export.size"] = fmt::format("{}x{}", choice_.size.x, choice_.size.y);
  }

  void draw_background(Ui& ui) {
    const Choice choices[] = {{"View's", {"The background that the window shows"}},
                              {"White", {"For paper. Text turns dark where it lies on white."}},
                              {"Clear", {"A PNG with alpha, annotated for a light page"}}};
    const std::optional<glm::vec4> colors[] = {std::nullopt, glm::vec4(1), glm::vec4(0)};
    const auto current = int(std::ranges::find(colors, choice_.background) - std::begin(colors));
    row("Backdrop");
    if (const auto picked = segmented(ui, "export.background", choices, current)) {
      choice_.background = colors[*picked];
      // Otherwise a MIP would stand on the page as a black box.
      choice_.dark_on_light = choice_.background && choice_.subject == Subject::Pane && shows_volume(choice_.pane) &&
                              is_projection(render_request(ui.view(), {1, 1}));
    }
    row("");
    checkbox(ui, "export.dark_on_light", "Dark on light", choice_.dark_on_light,
             {"Draws slices and MIPs as ink on the page: black becomes clear, white becomes black, and hues stay"});
  }

  void draw_annotations(Ui& ui) {
    const Choice kinds[] = {{"Scale bar", {"In perspective, it holds at the depth of the point looked at"}},
                            {"Names", {"Of the channels or layers, in their colours"}},
                            {"Colour bar", {"Of slices and MIPs"}},
                            {"Orientation", {"A slice's letters, the axes in 3D, and the places of a mosaic's slices"}},
                            {"Box", {"The edges of the volume and of the crop, in 3D"}},
                            {"Measurements", {"Rulers, angles, spheres and boxes"}},
                            {"Crosshair", {"Its lines in a slice, and the plane's outline in 3D"}}};
    row("Draw");
    const float start = ImGui::GetCursorPosX();
    const float column = ImGui::GetContentRegionAvail().x / 3;
    checkbox(ui, "export.annotations", "Annotations", annotated_, {"Lines and text, drawn sharp at this size"});
    if (!annotated_) return;
    ImGui::SameLine(start + column);
    slider(ui, "export.text_scale", choice_.text_scale, {0.5, 4}, "Type × %.1f",
           {"The size of lines and text, against their share of the pane"});
    for (int i = 0; i < std::ssize(kinds); ++i) {
      if (i % 3 != 0) ImGui::SameLine();
      ImGui::SetCursorPosX(start + column * float(i % 3));
      const auto kind = Annotation(i);
      bool drawn = choice_.draws(kind);
      checkbox(ui, fmt::format("export.{}", name_of(kind)), kinds[i].label.c_str(), drawn, kinds[i].tip);
      choice_.set_drawn(kind, drawn);
    }
  }

  void choose_motion(Motion motion) {
    choice_.motion = motion;
    choice_.frames = 0;
    choice_.frames_per_second = 0;
  }

  /// Returns whether the view can move as chosen.
  bool draw_motion(Ui& ui) {
    const Choice motions[] = {{"Still", {"One picture"}},
                              {"Turntable", {"One turn about z"}},
                              {"Sweep", {"The plane passes through the volume"}},
                              {"Playback", {"The frames of a series"}},
                              {"Keyframes", {"From each keyframe of the Camera section to the next"}}};
    row("Motion");
    if (const auto picked = segmented(ui, "export.motion", motions, int(choice_.motion)))
      choose_motion(Motion(*picked));
    if (choice_.motion == Motion::Still) return true;
    const std::string obstacle = motion_obstacle(ui.view(), choice_);
    if (obstacle.empty()) draw_length(ui);
    if (const std::string& warning = obstacle.empty() ? movie_obstacle_ : obstacle; !warning.empty())
      remark(icon::kWarning, color::kAccent, ui.texts["export.warning"] = as_sentence(warning));
    return obstacle.empty();
  }

  void draw_length(Ui& ui) {
    if (choice_.motion == Motion::Sweep) draw_range(ui);
    row("Length");
    int frames = motion_frames(ui.view(), choice_);
    if (count_field(ui, "export.frames", frames, kMostFrames, "The frames")) choice_.frames = frames;
    words_after("frames at");
    ImGui::SameLine();
    double rate = motion_rate(ui.view(), choice_);
    if (number_field(ui, "export.fps", rate, {0.2, 4, px(56)}, {"Frames in a second of the movie"}))
      choice_.frames_per_second = rate = std::clamp(rate, kFrameRates.low, kFrameRates.high);
    words_after(fmt::format("a second: {:.1f} s", frames / rate));
  }

  void draw_preview(Ui& ui, glm::ivec2 shape, bool can_move) {
    ImGui::TableNextColumn();
    const glm::dvec2 corner = from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(px(8), 0);
    const Rect area{glm::round(corner), glm::round(kPreviewRoom * ui_scale())};
    ExportChoice choice = final_choice(shape);
    if (!can_move) choice.motion = Motion::Still;
    preview_.draw(ui, framed_as_shown(ui.workspace, choice, shape), choice, percent_played_ / 100, area);
    ImGui::SetCursorScreenPos(to_imgui({area.origin.x, area.end().y + px(6)}));
    if (choice.motion == Motion::Still) return ImGui::Dummy({0, 0});
    slider(ui, "export.played", percent_played_, {0, 100}, "at %.0f %%",
           {"The place in the movie that the preview shows"}, float(area.size.x));
  }

  ExportChoice drawn_choice() const {
    ExportChoice choice = choice_;
    if (!annotated_) choice.annotations.clear();
    return choice;
  }

  /// Its lines and text take the share of the picture that they have in the window.
  ExportChoice final_choice(glm::ivec2 shape) const {
    ExportChoice choice = drawn_choice();
    choice.line_width = std::clamp(scale_for_size(ui_scale(), shape, choice.size), 0.25, 1000.0);
    return choice;
  }

  void choose_file(Ui& ui, glm::ivec2 shape) const {
    const ExportChoice choice = final_choice(shape);
    ui.view().export_choice = choice;
    const auto files = [choice, view = ui.view()](const std::filesystem::path& path) {
      return export_files(view, choice, path);
    };
    const auto save = [choice, shape](Ui& now, const std::filesystem::path& path) {
      now.controller.start_export(compose_export(framed_as_shown(now.workspace, choice, shape), choice,
                                                 export_files(now.view(), choice, path)));
    };
    const bool moves = choice.motion != Motion::Still;
    const bool as_movie = moves && movie_obstacle_.empty() && choice.background != glm::vec4(0);
    // A still takes .mp4 too, so that it can say what is wrong with it.
    const std::vector<std::string> endings{as_movie ? ".mp4" : ".png", as_movie ? ".png" : ".mp4"};
    const std::string_view kind = moves                             ? name_of(choice.motion)
                                  : choice.subject == Subject::Pane ? name_of(choice.pane)
                                                                    : name_of(choice.subject);
    ui.dialog = make_save_dialog(
        ui,
        {.title = moves ? "Export an .mp4, or numbered .png frames" : "Export a picture",
         .name = fmt::format("{}-{}{}", bare_name(ui.view().scene.layers.front().data->file.path), kind, endings[0]),
         .endings = endings,
         .save = save,
         .files = files});
  }

  ExportChoice choice_;  // its size is zero until one is chosen
  bool annotated_;       // otherwise none of the choice's annotations is drawn
  ExportPreview preview_;
  double percent_played_ = 0;
  glm::ivec2 shaped_for_{0};
  std::string movie_obstacle_ = Controller::movie_obstacle();
};

}  // namespace

std::unique_ptr<Dialog> make_export_dialog(const Ui& ui) { return std::make_unique<ExportDialog>(ui); }

}  // namespace voxloupe
