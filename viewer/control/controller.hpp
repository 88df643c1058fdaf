#pragma once

#include <deque>

#include "core/volume/mesh.hpp"
#include "viewer/control/file_watches.hpp"
#include "viewer/control/loading.hpp"
#include "viewer/control/statistics_tasks.hpp"
#include "viewer/control/tables.hpp"
#include "viewer/control/timelines.hpp"
#include "viewer/files/view_snapshots.hpp"
#include "viewer/state/export_page.hpp"
#include "viewer/state/history.hpp"
#include "viewer/state/unsaved.hpp"
#include "viewer/state/voxel_search.hpp"

namespace voxloupe {

class Pushes;

/// All that voxloupe can do to a view, with no display. The window and the commands are its clients.
///
/// A client edits the workspace and calls `commit`, or calls one of the commands below, which start a task and return.
/// It then calls `update` whenever `wake` has been called, or `finish`. All of that happens on one thread, which never
/// reads a voxel or waits for a kernel.
class Controller {
 public:
  struct Options {
    BackendOptions backend;
    /// For Purpose::Window it also follows files, counts values, remembers recent files and outlives a fault of the
    /// GPU; and what a task throws becomes a message. Purpose::Script does the same, but follows and remembers no
    /// files, and counts only while it listens. For a command, `update` and `finish` throw what a task throws.
    Purpose purpose = Purpose::Window;
    std::function<void()> wake = [] {};  // is called, from any thread, when `update` has something to do
  };

  /// The engine begins to start, since CUDA takes as long as most files do.
  explicit Controller(Options options);
  ~Controller();

  Workspace& workspace() { return workspace_; }
  const View& view() const { return workspace_.view; }
  Executor& executor() { return executor_; }
  const std::shared_ptr<SharedEngine>& engine() const { return engine_; }
  TaskList& tasks() { return tasks_; }
  Tables& tables() { return tables_; }

  /// Applies what tasks, files and programs have brought, and starts what the view now needs. Edits must have been
  /// committed. Throws Error where the back end that was asked for cannot start.
  void update();
  /// Updates until no task is left.
  void finish();
  /// When `update` has something to do, though nothing has called `wake`.
  Clock::time_point next_due() const;
  /// Whether nothing more is on its way.
  bool at_rest() const;

  // Editing.

  /// Makes what has changed in the view a step of undo, or a part of one.
  void commit(const Gesture& gesture = {}) { history_.observe(workspace_.view, gesture); }
  /// The same for an edit that no gesture made.
  void commit_alone() { history_.observe_alone(workspace_.view); }
  /// Keeps a change that only frames the view for another picture out of undo.
  void commit_framing() { history_.overlook(workspace_.view); }
  /// Leaves nothing to undo, so that the layers that have been removed are freed.
  void forget_history() { history_ = History(workspace_.view); }
  /// Takes in a newer version of a data set, which the view follows.
  void renew(DataSet data);
  void undo() { history_.undo(workspace_.view, store_); }
  void redo() { history_.redo(workspace_.view, store_); }
  const History& history() const { return history_; }
  /// Brings a copy of the view up to date with its data sets. Its layers must still be in the view.
  void bind(View& copy) { store_.bind(copy); }
  /// While this is set, new statistics wait, so that contrast does not move under the hand that is setting it.
  bool holds_statistics = false;

  // Opening: opening.cpp.

  /// Files that replace the view cancel earlier opening at once; and once they have been read, the work on the old
  /// view. Saves and exports go on.
  void open(OpenRequest request);
  /// Lights path-traced pictures with an .hdr file.
  void open_sky(const std::filesystem::path& path);
  /// Names and colours a layer's labels.
  void open_color_table(LayerId layer, const std::filesystem::path& path);
  /// Answer it by opening its request again, with the options that it lacked.
  std::optional<OpenQuestion> take_question();
  /// Rises each time that the view is replaced.
  int views_opened() const { return views_opened_; }
  /// Whether the view was opened with OpenRequest::recovered.
  bool is_recovered() const { return is_recovered_; }
  /// The latest first.
  static std::vector<FileRequest> recent_files();
  void reload() { watches_.reload(); }

  /// Reads a layer's file again with other options, in the place of all layers that show it.
  void reopen(LayerId layer, LoadOptions options);

  // Programs' volumes: pushes.cpp.

  /// Throws Error where it cannot. The selection and the adjustment of `first` apply to a view that a push starts.
  /// `history_bytes` is as for Inbox.
  void listen(OpenRequest first, std::optional<std::size_t> history_bytes = {});
  /// The socket; empty unless it listens.
  std::filesystem::path listening_at() const;
  const std::map<DataId, Feed>& feeds() const { return feeds_; }

  /// Reads a live layer's pushes with its feed's `likelier_axes`.
  void put_channels_first(LayerId layer);

  // The history of pushes and of frames: history_commands.cpp.

  /// Null for a layer that is not live, or keeps no history.
  const Feed* history_of(const Layer& layer) const;

  /// Of a live layer's pushes, or of a file's frames. Those are read when they are first asked for, and until then it
  /// is null.
  std::shared_ptr<const Timeline> timeline(const Layer& layer);
  const VoxelTrace& trace(const Layer& layer, glm::ivec3 voxel, const Timeline& timeline);
  Timelines& timelines() { return timelines_; }

  /// Has a live layer stay at a kept push, and the others at the same step. For a file, it shows that frame.
  void show_moment(LayerId layer, std::uint64_t id);
  void follow_pushes();

  /// Shows the first bad push, at its fault_origin.
  void go_to_first_bad(LayerId layer);

  /// Writes the kept pushes as the frames of one volume, and their steps and figures into the steps_file beside it.
  void save_history(LayerId layer, const std::filesystem::path& path);
  static std::filesystem::path steps_file(const std::filesystem::path& path);

  const Pausing& pausing() const { return pausing_; }
  void pause_programs(bool paused);
  /// Lets them go on to their next pausable push, and stop there.
  void step_programs();
  void pause_at_first_bad(bool wanted);

  // Field commands: field_commands.cpp. An outcome does nothing once its layer has gone.

  /// Adds the result as a layer. `operand` is the layer that a Subtract takes away.
  void apply(LayerId source, Operation operation, LayerId operand = {});
  /// Reports the area of a level set, and the volume below it, as a result.
  void measure(LayerId layer, double level);
  /// Compares two layers' frames in their own precision, reports that as a result, and goes to the worst voxel.
  void diff(LayerId a, LayerId b);

  /// Puts into the workspace's clipboard a program that makes a layer's fetch at a point, in the request's space.
  void copy_as_cuda(const SliceRequest& request, const Layer& layer, glm::dvec3 point);

  /// Shows a layer's channels in another way, with contrast to suit.
  void choose_channels(LayerId layer, Channels channels);
  /// Goes to a landmark of a layer, or says that it has none.
  void go_to(LayerId layer, Landmark landmark);
  /// Goes to what is seen at a position in a 3D picture of the view.
  void go_to_seen(const RenderRequest& request, glm::dvec2 position);

  // Saving: saving.cpp. Each throws Error at once where the file cannot be written. Only a layer's voxels may take the
  // place of a file that the view reads.

  void save_view(const std::filesystem::path& path);
  /// The work of that, for a client that runs it as a task of its own.
  TaskList::Work saving_view(const std::filesystem::path& path);
  void save_layer(LayerId layer, const std::filesystem::path& path);
  /// Writes a mesh.
  void save_surface(LayerId layer, const Solid& solid, const std::filesystem::path& path);
  void save_text(const std::filesystem::path& path, std::string text);
  void start_export(Export what);
  /// See preview_of_export. It writes nothing.
  Task<Volume> preview_export(Export what, int frame);
  /// Why no movie can be exported on this machine; empty where one can.
  static std::string movie_obstacle();
  /// A command line that draws a picture of the view into `output`. Throws Error where there is none.
  std::string command_for(const PictureRequest& request, const std::string& output) const;
  /// What closing the view would lose, a phrase for each thing.
  std::vector<std::string> unsaved() const { return saved_.lacking(view(), feeds_); }
  /// How many saves and exports have failed so far.
  int failed_writes() const { return failed_writes_; }

 private:
  bool for_window() const { return options_.purpose == Purpose::Window; }
  bool for_command() const { return !for_window() && options_.purpose != Purpose::Script; }
  /// Throws Error where the view has no such layer.
  const Layer& layer(LayerId id) const;
  void report_failure(TaskList::Kind kind, const std::string& title, const std::exception& error);
  /// Goes on with the CPU if the GPU has failed, and returns whether it has.
  bool leave_failed_gpu();
  void drop_layers_of(const Backend& failed, const std::string& cause);
  void follow_store();

  void show(const OpenRequest& request, const LoadResult& result);
  /// Starts afresh with a view, and with no history.
  void replace_view(View view, const std::function<void(View&)>& adjust);

  void take_pushes();
  void add_pushed(Layer layer);
  void tell_of_first_bad(const std::string& name, const Feed& feed);
  std::vector<Timelines::Voxels> kept_voxels(const Layer& layer) const;
  void show_found(LayerId layer, const FoundVoxel& found);

  Options options_;
  std::shared_ptr<SharedEngine> engine_;
  Executor executor_;  // before all that has tasks, so that it ends after them
  Task<bool> engine_start_;

  Workspace workspace_;
  DataStore store_;
  History history_;

  TaskList tasks_{executor_};
  StatisticsTasks statistics_{tasks_, store_};
  FileWatches watches_{executor_, engine_, options_.wake};
  std::shared_ptr<Pushes> pushes_;  // null unless it listens
  std::map<DataId, Feed> feeds_;
  Pausing pausing_;
  Timelines timelines_{tasks_};
  Tables tables_{tasks_, engine_};
  bool pushes_coming_ = false;

  std::deque<OpenQuestion> questions_;
  int views_opened_ = 0;
  bool is_recovered_ = false;
  SavedWork saved_;
  WrittenFiles written_;  // by the saves of this view
  int failed_writes_ = 0;
};

}  // namespace voxloupe
