#pragma once

#include <deque>
#include <functional>
#include <string>

#include "viewer/state/view.hpp"

namespace voxloupe {

/// What the user was doing during a frame.
struct Gesture {
  bool pressed = false;  // a button went down, or the keyboard moved to another field
  bool held = false;     // a button is down, or a field is being typed in
  std::string run;       // names an input that comes in runs, such as the wheel; otherwise empty
  double time = 0;       // in seconds
  bool playing = false;  // time points change by themselves
};

/// A change that is nobody's edit, such as new voxels for a layer. It is given many views, some of them empty, and must
/// leave equal views equal: it hands them the same new details, not a copy each.
using Amendment = std::function<void(View&)>;

/// Undo and redo. It finds the edits by watching the view, so nothing that edits needs to know of it.
class History {
 public:
  static constexpr std::size_t kMostSteps = 500;

  History() = default;
  explicit History(View view) : latest_(std::move(view)) {}

  /// Call it after each frame. All that one drag, one field's typing or one run changes is one step. Framing for panes
  /// of another size is no step, and neither is playback.
  void observe(const View& view, const Gesture& gesture);
  /// For an edit that no gesture made, such as a job's result. It is a step of its own.
  void observe_alone(const View& view);
  /// Changes every view that is kept, as if it had always been so. Steps that then change nothing are dropped.
  void amend(const Amendment& change);

  bool can_undo() const { return !past_.empty() || has_open_step(); }
  bool can_redo() const { return !future_.empty() && !has_open_step(); }
  void undo(View& view) { move(view, past_, future_); }
  void redo(View& view) { move(view, future_, past_); }

 private:
  /// A drag that was taken back is none.
  bool has_open_step() const { return start_ && *start_ != latest_; }
  void close_step();
  void move(View& view, std::deque<View>& from, std::deque<View>& to);

  std::deque<View> past_;
  std::deque<View> future_;
  std::optional<View> start_;  // of the step that may still grow
  View latest_;
  Gesture last_edit_;
  bool still_held_ = false;  // since the last edit
};

}  // namespace voxloupe
