#include "viewer/script/server.hpp"

#include "core/io/write/output_file.hpp"
#include "viewer/script/calls/calls.hpp"

namespace voxloupe {
namespace {

// The window would draw a frame between any two calls. So it waits a moment for the next, for a part of each frame.
constexpr std::chrono::milliseconds kNextCallWait{2};
constexpr std::chrono::milliseconds kCallsOfAFrame{10};

void run_named_call(script::Call& call, const std::string& name) {
  const auto* found = std::ranges::find(script::kCalls, name, &script::NamedCall::name);
  if (found == std::end(script::kCalls)) fail("this viewer is too old for the package: it has no call {}", name);
  found->run(call);
}

/// Wakes the thread that has no window to wait in.
class Alarm {
 public:
  void ring() {
    const std::scoped_lock lock(mutex_);
    rung_ = true;
    changed_.notify_one();
  }

  void wait(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, std::min(deadline, Clock::now() + std::chrono::hours(1)), [&] { return rung_; });
    rung_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool rung_ = false;
};

}  // namespace

struct ScriptServer::Parts {
  Parts(Controller& controller, bool has_window, ComposeExport compose, std::function<void()> wake)
      : session{controller, has_window, compose}, connections(controller.engine(), std::move(wake)) {}

  script::Session session;
  script::Connections connections;
  std::list<script::Call> calls;
};

ScriptServer::ScriptServer(Controller& controller, bool has_window, ComposeExport compose, std::function<void()> wake)
    : parts_(std::make_unique<Parts>(controller, has_window, compose, std::move(wake))) {}

ScriptServer::~ScriptServer() = default;

bool ScriptServer::update() {
  auto& [session, connections, calls] = *parts_;
  const Clock::time_point end = Clock::now() + kCallsOfAFrame;
  for (Clock::time_point deadline{};; deadline = Clock::now() + kNextCallWait) {
    for (const std::shared_ptr<script::Request>& request : connections.take(deadline)) {
      calls.emplace_back(session, request,
                         [request](script::Call& call) { run_named_call(call, request->message.at("call")); });
    }
    const bool answered = calls.remove_if(std::mem_fn(&script::Call::advance)) > 0;
    if (!answered || !session.has_window || Clock::now() > end) break;
  }
  if (connections.script_has_ended()) {
    calls.clear();
    session.notebook_views.clear();
  }
  return !session.quits && (session.has_window || !connections.script_has_ended());
}

void ScriptServer::poll() {
  parts_->calls.remove_if([](script::Call& call) { return call.is_polling() && call.advance(); });
}

void run_without_window(const BackendOptions& backend, bool listen, ComposeExport compose) {
  Alarm alarm;
  const auto wake = [&] { alarm.ring(); };
  Controller controller({backend, Purpose::Script, wake});
  View& view = controller.workspace().view;
  view.slice_size = view.volume_size = script::kFirstPictureSize;
  controller.forget_history();
  if (listen) controller.listen({});
  ScriptServer server(controller, false, compose, wake);
  while (server.update()) {
    controller.update();
    server.poll();
    alarm.wait(controller.next_due());
  }
  // A task may be stuck on a dead mount, and nobody is left to want its result.
  io::abandon_writes();
  std::_Exit(0);
}

}  // namespace voxloupe
