#pragma once

#include <list>

#include "viewer/live/file_watch.hpp"
#include "viewer/live/listener.hpp"
#include "viewer/ui/ui.hpp"
#include "viewer/window/renderer.hpp"

namespace voxloupe {

/// Keeps the layers up to date with their files and programs, and their statistics with them.
class LiveLayers {
 public:
  /// `wake` is called, from any thread, when there is something new.
  LiveLayers(Ui& ui, const Renderer& renderer, void (*wake)()) : ui_(ui), renderer_(renderer), wake_(wake) {}

  /// Throws Error where it cannot. `adjust` is applied to the view that the first push starts; it may be empty.
  void listen(std::function<void(View&)> adjust);
  /// Puts what has come into the view, and returns whether anything has changed.
  bool begin_frame();
  /// Starts what the view now needs.
  void end_frame();
  bool at_rest() const { return !busy_; }

 private:
  struct Watched {
    Watched(const OpenedLayer& opened, bool at_once, const CurrentEngine& engine, void (*wake)())
        : details(opened.details), watch(opened, at_once, engine, wake) {}

    std::shared_ptr<const LayerDetails> details;  // as of the voxels that the watch knows to be shown
    std::string notice;
    FileWatch watch;
  };

  bool take_reloads();
  bool take_pushes();
  void add_pushed(const Arrival& arrival);
  void watch_files();
  void count_statistics();
  bool set_notice(Watched& watched, const std::string& notice);

  Ui& ui_;
  const Renderer& renderer_;
  void (*wake_)();
  CurrentEngine engine_;
  std::function<void(View&)> adjust_;
  bool busy_ = false;
  bool recounted_ = false;
  Clock::time_point next_count_;
  std::weak_ptr<const LayerDetails> being_counted_, last_counted_;
  Jobs::Id count_job_ = 0;
  Jobs counting_{wake_};  // apart from the window's jobs, which show a card
  std::list<Watched> watched_;
  std::optional<Inbox> inbox_;
  std::optional<Listener> listener_;
};

}  // namespace voxloupe
