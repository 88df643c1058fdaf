#include "viewer/cli/figure_flags.hpp"

#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/pictures/exporting.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/state/motion.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/figure.hpp"

namespace voxloupe {
namespace {

/// In the order in which fitted_plane counts its axes.
enum class StandardPlane { Sagittal, Coronal, Axial };
constexpr auto names_of(StandardPlane) { return std::array{"sagittal", "coronal", "axial"}; }

/// The pattern with `number` in place of its last %d or %0Nd; nothing where it has neither. A bare %d that runs on into
/// a word, as in 50%dose, is part of the name.
std::optional<std::string> numbered(const std::string& pattern, int number) {
  for (std::size_t percent = pattern.size(); percent-- > 0;) {
    if (pattern[percent] != '%') continue;
    const std::size_t letter = pattern.find_first_not_of("0123456789", percent + 1);
    if (letter == std::string::npos || pattern[letter] != 'd' || letter - percent > 3) continue;
    if (letter == percent + 1 && std::isalpha(static_cast<unsigned char>(pattern[letter + 1])) != 0) continue;
    const int width = std::stoi("0" + pattern.substr(percent + 1, letter - percent - 1));
    return fmt::format("{}{:0{}}{}", pattern.substr(0, percent), number, std::max(width, 1),
                       pattern.substr(letter + 1));
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> frame_files(Motion motion, const std::string& output, int frames) {
  if (motion == Motion::Still || is_movie(output)) return {output};
  std::vector<std::filesystem::path> all(frames);
  for (int frame = 0; frame < frames; ++frame) all[frame] = numbered(output, frame).value_or(output);
  return all;
}

void check_frame_names(const ExportChoice& choice, const std::string& output) {
  if (choice.motion == Motion::Still || choice.frames == 1 || output.empty() || is_movie(output)) return;
  if (numbered(output, 0)) return;
  misuse("--{} needs a place for the frame's number in the name, as in -o 'f%03d.png', or an .mp4",
         name_of(choice.motion));
}

}  // namespace

void FigureFlags::declare(Flags& flags) {
  flags.value("--size", "WxH", "800x800 by default, or a saved view's own", [this](const std::string& text) {
    size_ = parse_size(text, kLargestPictureSide, "a width and a height, as in 1920x1080");
  });
  flags.group("Figures");
  flags.toggle("--as-saved", "The figure or movie that a saved view was last exported as",
               [this] { as_saved_ = true; });
  flags.value("--annotate", "usual|none|LIST", "Lines and text, separated by commas: " + choices<Annotation>(" "),
              [this](const std::string& text) {
                annotations_given_ = true;
                for (const std::string_view name : split(text, ',')) {
                  usual_annotations_ |= name == "usual";
                  if (name != "usual" && name != "none") choice_.annotations.insert(parse_choice<Annotation>(name));
                }
              });
  flags.value("--text-scale", "F", "Makes lines and text larger or smaller", [this](const std::string& text) {
    choice_.text_scale = parse_number(text, kTextScales.low, kTextScales.high);
  });
  flags.toggle("--transparent", "A clear background, in a PNG with alpha",
               [this] { choice_.background = glm::vec4(0); });
  flags.toggle("--dark-on-light", "Slices and MIPs as ink on a white or clear page, with their hues",
               [this] { choice_.dark_on_light = true; });
  flags.value("--plane", choices<StandardPlane>(), "Starts from the middle slice across x, y or z",
              [this](const std::string& text) { plane_axis_ = int(parse_choice<StandardPlane>(text)); });
  if (shows_volume(choice_.pane)) {
    flags.value("--layout", choices<Layout>(), "All panes of one of the window's layouts",
                [this](const std::string& text) {
                  layout_ = parse_choice<Layout>(text);
                  choice_.subject = Subject::Layout;
                });
  } else {
    flags.value("--mosaic", "COLUMNSxROWS", "A grid of parallel slices, over a colour bar",
                [this](const std::string& text) {
                  choice_.grid = parse_size(text, kMostMosaicSide, "columns and rows, as in 6x4");
                  choice_.subject = Subject::Mosaic;
                });
  }
  flags.value("--range", "FROM,TO", "Of a mosaic or a sweep, from 0 to 1 through the volume",
              [this](const std::string& text) {
                const std::vector<std::string_view> ends = split(text, ',');
                if (ends.size() != 2) misuse("expected two numbers from 0 to 1, as in 0.2,0.8");
                choice_.range = {parse_number(ends[0], 0, 1), parse_number(ends[1], 0, 1)};
              });
  declare_motions(flags);
}

void FigureFlags::declare_motions(Flags& flags) {
  flags.group("Movies, to an .mp4 or to a pattern such as 'f%03d.png'");
  const auto take_frames = [this](const std::string& text) {
    choice_.frames = int(parse_integer(text, 1, kMostFrames));
  };
  if (shows_volume(choice_.pane)) {
    flags.value("--turntable", "N", "N frames, the azimuth rising by 360/N", [=, this](const std::string& text) {
      choose_motion(Motion::Turntable);
      take_frames(text);
    });
  }
  flags.toggle("--sweep", "The plane passes through the volume", [this] { choose_motion(Motion::Sweep); });
  flags.toggle("--playback", "The frames of a series", [this] { choose_motion(Motion::Playback); });
  flags.toggle("--keyframes", "From each of a saved view's keyframes to the next",
               [this] { choose_motion(Motion::Keyframes); });
  flags.value("--frames", "N", "By default one for each slice or time point, or 60 between keyframes", take_frames);
  flags.value("--fps", "R", "Frames in a second; by default 30, or 10 for playback and short sweeps",
              [this](const std::string& text) {
                choice_.frames_per_second = parse_number(text, kFrameRates.low, kFrameRates.high);
              });
}

void FigureFlags::choose_motion(Motion motion) {
  const Motion earlier = std::exchange(choice_.motion, motion);
  if (earlier != Motion::Still && earlier != motion)
    misuse("--{} and --{} are two motions; give one", name_of(earlier), name_of(motion));
}

std::vector<std::filesystem::path> FigureFlags::known_files(const std::string& output) const {
  return output.empty() ? std::vector<std::filesystem::path>()
                        : frame_files(choice_.motion, output, std::max(choice_.frames, 1));
}

bool FigureFlags::is_plain() const {
  return choice_.subject == Subject::Pane && choice_.annotations.empty() && !usual_annotations_ &&
         !choice_.background && !choice_.dark_on_light && !as_saved_ &&
         (choice_.motion == Motion::Still || choice_.motion == Motion::Turntable);
}

std::optional<int> FigureFlags::turntable_frames() const {
  return choice_.motion == Motion::Turntable ? std::optional(choice_.frames) : std::nullopt;
}

void FigureFlags::check(const std::string& output) const {
  const bool moves = choice_.motion != Motion::Still;
  if (as_saved_ && (annotations_given_ || choice_ != ExportChoice{.pane = choice_.pane}))
    misuse("--as-saved takes the whole figure or movie from the view; of its settings, only --size can be given");
  if (!moves && !as_saved_ && (is_movie(output) || choice_.frames > 0 || choice_.frames_per_second > 0)) {
    misuse("a movie needs a motion: {}--sweep, --playback or --keyframes",
           shows_volume(choice_.pane) ? "--turntable N, " : "");
  }
  if (choice_.range && choice_.subject != Subject::Mosaic && choice_.motion != Motion::Sweep)
    misuse("--range is that of a mosaic or a sweep");
  if (is_movie(output)) {
    if (choice_.background) misuse("an .mp4 cannot be --transparent; PNG frames can");
    if (const std::string obstacle = Controller::movie_obstacle(); !obstacle.empty()) fail("{}", obstacle);
  }
  check_frame_names(choice_, output);
}

void FigureFlags::edit(View& view, const ViewFlags& view_flags, const Input& input) const {
  if (plane_axis_) {
    view.plane = fitted_plane(view.base(), view.scene.sampler.space, *plane_axis_, view.slice_size, view.neurological);
    view.crosshair = world_plane(view).center;
  }
  const glm::dvec3 center = world_plane(view).center;
  view_flags.apply(view);
  // Side slices pass through the crosshair, which only a saved view has of its own.
  const glm::dvec3 given = world_plane(view).center;
  if (!is_view(input.files.front()) || glm::distance(given, center) > 1e-6) view.crosshair = given;
}

ExportChoice FigureFlags::wanted_choice(Workspace& workspace) const {
  const View& view = workspace.view;
  if (as_saved_) {
    if (!view.export_choice) misuse("--as-saved needs a view that was saved after a figure or a movie was exported");
    ExportChoice saved = *view.export_choice;
    const glm::ivec2 size = size_.value_or(saved.size);
    saved.line_width = scale_for_size(saved.line_width, std::exchange(saved.size, size), size);
    return saved;
  }
  ExportChoice choice = choice_;
  workspace.arrangement.choose(layout_.value_or(Layout::Single));
  if (usual_annotations_ || (choice.subject == Subject::Mosaic && !annotations_given_))
    choice.annotations.merge(usual_annotations(view.scene));
  choice.size = size_.value_or(choice.subject == Subject::Mosaic ? 2 * mosaic_shape(view, choice)
                               : shows_volume(choice.pane)       ? view.volume_size
                                                                 : view.slice_size);
  return choice;
}

void FigureFlags::write(Controller& controller, const std::string& output) const {
  Workspace workspace = controller.workspace();
  const View& view = workspace.view;
  const ExportChoice choice = wanted_choice(workspace);
  check_frame_names(choice, output);
  if (const std::string obstacle = motion_obstacle(view, choice); !obstacle.empty()) misuse("{}", obstacle);
  const Export what =
      compose_export(workspace, choice, frame_files(choice.motion, output, motion_frames(view, choice)));
  check_outputs(what.files, input_files(view.scene.layers));
  const bool traces = view.style.path.enabled && shows_volume(choice.pane);
  Detail detail;
  {
    ProgressLine line(what.frames > 1 ? "Drawing frames" : "Tracing paths");
    detail = write_export(*controller.engine()->get(), what, Pacing::AtOnce,
                          what.frames > 1 || traces ? line.progress() : Progress{});
  }
  warn_of_levels(view.base(), detail);
}

void warn_of_levels(const Volume& volume, const Detail& detail) {
  if (const std::string levels = detail.levels_text(); !levels.empty())
    warn(fmt::format("{}: {}", volume.name, levels));
}

}  // namespace voxloupe
