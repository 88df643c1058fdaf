#pragma once

#include <deque>
#include <functional>
#include <string>

#include "viewer/state/data_store.hpp"

namespace voxloupe {

/// What the user was doing during a frame.
struct Gesture {
  bool pressed = false;  // a button went down, or the keyboard moved to another field
  bool held = false;     // a button is down, or a field is being typed in
  std::string run;       // names an input that comes in runs, such as the wheel; otherwise empty
  double time = 0;       // in seconds
  bool playing = false;  // time points change by themselves
};

/// Undo and redo. It finds the edits by watching the view, so nothing that edits needs to know of it. Its steps
/// hold no voxels: they name their data sets, and are bound to the latest versions when they are brought back.
class History {
 public:
  static constexpr std::size_t kMostSteps = 500;

  History() = default;
  explicit History(View view) : latest_(std::move(view)) {}

  /// Call it after each frame. All that one drag, one field's typing or one run changes is one step. Framing for panes
  /// of another size is no step, and neither is playback.
  void observe(const View& view, const Gesture& gesture);
  /// For an edit that no gesture made, such as a task's result. It is a step of its own.
  void observe_alone(const View& view);
  /// For a change that is no edit, and so no step.
  void overlook(const View& view) { latest_ = view; }
  /// Call it when the observed view has been bound, so that what that changed is no step.
  void follow(DataStore& store);

  /// Changes every view that is kept, as if it had always been so. Some of them are empty, or unbound.
  void amend(const std::function<void(View&)>& change);

  /// Whether a step could bring the data set back.
  bool needs(DataId data) const;
  /// Rises with each edit, undo and redo.
  std::uint64_t changes() const { return changes_; }

  bool can_undo() const { return !past_.empty() || has_open_step(); }
  bool can_redo() const { return !future_.empty() && !has_open_step(); }
  void undo(View& view, DataStore& store) { move(view, store, past_, future_); }
  void redo(View& view, DataStore& store) { move(view, store, future_, past_); }

 private:
  /// A drag that was taken back is none.
  bool has_open_step() const { return start_ && *start_ != latest_; }
  void close_step();
  void move(View& view, DataStore& store, std::deque<View>& from, std::deque<View>& to);

  std::deque<View> past_;
  std::deque<View> future_;
  std::optional<View> start_;  // of the step that may still grow
  View latest_;
  std::uint64_t changes_ = 0;
  Gesture last_edit_;
  bool still_held_ = false;  // since the last edit
};

}  // namespace voxloupe
