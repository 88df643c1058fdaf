#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "viewer/state/view.hpp"

namespace voxloupe {

enum class Layout { SliceAnd3d, Compare, Single, FourUp };
constexpr auto names_of(Layout) { return std::array{"slice-3d", "compare", "single", "four-up"}; }

/// How the window is divided, and what is drawn over the pictures.
struct Arrangement {
  Layout layout = Layout::SliceAnd3d;
  Layout previous = Layout::SliceAnd3d;  // what leaving Single or Compare returns to
  PaneId single = PaneId::Slice;         // the pane that Single shows
  std::map<Layout, glm::dvec2> splits;   // where dividers have been dragged to, as fractions
  double panel_width = 340;              // in pixels at scale 1
  bool show_panel = true;
  bool show_crosshair = true;
  bool show_annotations = true;
  bool show_color_bar = true;
  bool show_profile = false;  // along the latest ruler
  bool show_history = false;  // the plots of a layer's pushes or frames
  bool show_labels = false;   // their table
  bool show_regions = true;   // their table, while there are any
  bool show_loupe = false;
  bool show_texels = true;  // their grid and values, in a slice that is zoomed in

  void choose(Layout next) {
    if (next != layout) previous = std::exchange(layout, next);
  }
  /// Enters a layout, or leaves it if it is the current one.
  void toggle(Layout which) { choose(layout != which ? which : previous == Layout::Single ? Layout{} : previous); }
  bool operator==(const Arrangement&) const = default;
};

/// Stays in the window until it is dismissed.
struct Message {
  std::string text;
  bool error = true;

  bool operator==(const Message&) const = default;
};

/// What a left drag does in a slice.
enum class Tool { Crosshair, Ruler, Angle };

enum class DockPage { Profile, History, Labels, Regions, Results };

struct Playback {
  bool playing = false;
  double frames_per_second = 10;
  double due = 0;  // when the next frame is, in seconds of the UI's clock

  bool operator==(const Playback&) const = default;
};

/// All that the window shows, apart from its pictures.
struct Workspace {
  View view;
  Arrangement arrangement;
  std::size_t selected = 0;  // the layer that the panel edits; read it through selected_index
  std::vector<Message> messages;
  std::vector<std::string> results;        // figures that stay in the dock to be read and copied
  DockPage dock_page = DockPage::Profile;  // where the dock has several
  Tool tool = Tool::Crosshair;
  std::vector<glm::dvec3> placed_points;  // of a measurement that is not finished
  Playback playback;
  std::optional<std::size_t> curve_point;  // the point of the opacity curve that the panel edits; may be past its end
  double line_width = 1;                   // of contours and outlines, in pixels of a picture of the view's slice_size
  std::filesystem::path view_path;         // where the view is saved; empty until it has been
  std::filesystem::path last_folder;       // where the next file dialog starts
  std::string confirmation;                // says that something is done, until a client takes it
  std::string clipboard;                   // for a client to take, and put there

  /// These two need a view that is not empty.
  std::size_t selected_index() const { return std::min(selected, view.scene.layers.size() - 1); }
  Layer& selected_layer() { return view.scene.layers[selected_index()]; }

  void report(const Message& message) {
    if (std::ranges::find(messages, message) == messages.end()) messages.push_back(message);
  }
  void add_result(std::string text) {
    results.push_back(std::move(text));
    dock_page = DockPage::Results;
  }
  bool operator==(const Workspace&) const = default;
};

}  // namespace voxloupe
