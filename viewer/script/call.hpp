#pragma once

#include "viewer/script/connections.hpp"
#include "viewer/script/session.hpp"

namespace voxloupe::script {

/// One call of a script, as its function in calls/calls.hpp sees it. That runs on the controller's thread, and so reads
/// no voxel and waits for nothing: it hands such work to `later`. The reply goes once no step is left, and all that the
/// call has changed is one step of undo.
class Call {
 public:
  using Step = std::function<void(Call&)>;

  /// What work has, apart from the copies that it captures.
  struct Context {
    const Progress& progress;
    Engine& engine;
    SharedEngine& shared_engine;
    ResultArray& array;
  };
  /// Returns the step that follows on the controller's thread, or nothing.
  using Work = std::function<Step(const Context&)>;

  Call(Session& its_session, std::shared_ptr<Request> request, Step first);

  Session& session;
  Json result;

  /// Null where it was not given.
  const Json& argument(const char* name) const;
  /// Reads arguments as the members of a saved view are read, so that one that is wrong is named.
  void read(const Record::Members& members) const { read_members(request_->message.at("arguments"), members); }
  /// The argument `path`. It comes as a list of bytes, since a file's name need not be UTF-8.
  std::filesystem::path path() const;
  /// The array that came with the call.
  const std::optional<Volume>& array() const { return request_->array; }

  /// Throws Error where it has no layer.
  View& view() const;
  /// The place of the layer whose id is an argument; without that, of the first. Throws Error once it has gone.
  std::size_t layer_index(const char* name = "layer") const;
  Layer& layer(const char* name = "layer") const { return view().scene.layers[layer_index(name)]; }

  /// Becomes a warning in Python, and a message in the window.
  void warn(const std::string& sentence);
  /// Goes on with a task, which is cancelled if the script gives up on the call.
  void later(Priority priority, Work work);
  /// Goes on with a step, whenever anything may have changed.
  void again(Step step) { next_ = std::move(step); }
  /// For work that has only a result to give.
  static Step giving(Json value);

  /// Takes the next step, if that is due. Returns whether the call is over.
  bool advance();
  /// Whether it only waits for something to change.
  bool is_polling() const { return has_begun_ && !task_; }

 private:
  std::shared_ptr<Request> request_;
  Step next_;
  Task<Step> task_;
  bool has_begun_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace voxloupe::script
