#pragma once

#include "core/scene/detail.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/view_flags.hpp"

namespace voxloupe {

/// The flags by which `slice` and `render` write figures and movies.
class FigureFlags {
 public:
  explicit FigureFlags(PaneId pane) { choice_.pane = pane; }

  void declare(Flags& flags);

  /// Without a view, only a turntable knows them all.
  std::vector<std::filesystem::path> known_files(const std::string& output) const;
  /// Whether no flag asks for more than the pane's own picture, perhaps on a turntable.
  bool is_plain() const;
  std::optional<int> turntable_frames() const;
  std::optional<glm::ivec2> size() const { return size_; }

  /// Refuses, before any file is read, what could not be written.
  void check(const std::string& output) const;
  /// Applies these flags and the view's.
  void edit(View& view, const ViewFlags& view_flags, const Input& input) const;
  /// Writes the PNG files or the movie.
  void write(Controller& controller, const std::string& output) const;

 private:
  void declare_motions(Flags& flags);
  void choose_motion(Motion motion);
  /// What the flags ask for, which may be the view's own. It lays the workspace out to suit.
  ExportChoice wanted_choice(Workspace& workspace) const;

  ExportChoice choice_;
  std::optional<glm::ivec2> size_;
  std::optional<Layout> layout_;
  std::optional<int> plane_axis_;
  bool as_saved_ = false;
  bool annotations_given_ = false;
  bool usual_annotations_ = false;
};

/// Says so where a picture was drawn from reduced levels of the volume.
void warn_of_levels(const Volume& volume, const Detail& detail);

}  // namespace voxloupe
