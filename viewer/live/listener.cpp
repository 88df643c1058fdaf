#include "viewer/live/listener.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <list>

#include "viewer/live/session.hpp"
#include "viewer/live/waiter.hpp"
#include "voxloupe/live.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostPrograms = 64;

void make_private_folder(const io::Path& folder) {
  struct stat status {};
  if ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0) {
    fail("cannot listen: {}: {}", folder.string(), io::system_cause());
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || chmod(folder.c_str(), 0700) != 0) {
    fail("cannot listen: {} is not a folder of your own", folder.string());
  }
}

struct Program {
  io::Descriptor socket;  // the thread's own, once that has started
  std::atomic<Clock::time_point> heard{};
  std::atomic<bool> left = false;
  std::jthread thread;  // last, so that it is joined before the rest goes
};

/// Takes the socket, unless it throws.
void attend(std::list<Program>& programs, io::Descriptor& socket, Inbox& inbox) {
  Program& program = programs.emplace_back();
  program.socket = std::move(socket);
  try {
    program.thread = std::jthread([&program, &inbox](const std::stop_token& stop) {
      serve_program(program.socket.get(), inbox, stop, [&] { program.heard = Clock::now(); });
      program.socket = io::Descriptor();
      program.left = true;
      if (program.heard.load() != Clock::time_point{}) inbox.sender_left();
    });
  } catch (const std::exception&) {
    socket = std::move(program.socket);
    programs.pop_back();
    throw;
  }
}

}  // namespace

Listener::Listener(Inbox& inbox) : path_(live::detail::socket_path()) {
  const sockaddr_un address = live::detail::address_of(path_);
  if (*address.sun_path == 0) fail("cannot listen: {} is too long for a socket", path_.string());
  make_private_folder(path_.parent_path());
  lock_ = io::Descriptor(open((path_.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock_.get() < 0) fail("cannot listen: {}: {}", path_.parent_path().string(), io::system_cause());
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    fail("another voxloupe listens at {}; use its window, or close it first", path_.string());
  }
  unlink(path_.c_str());
  socket_ = io::Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0) {
    fail("cannot listen: {}: {}", path_.string(), io::system_cause());
  }
  thread_ = std::jthread([this, &inbox](const std::stop_token& stop) {
    try {
      accept_programs(inbox, stop);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      inbox.report(error);
      shutdown(socket_.get(), SHUT_RDWR);  // so that programs are turned away, and not kept waiting
    }
  });
}

Listener::~Listener() { unlink(path_.c_str()); }

void Listener::accept_programs(Inbox& inbox, const std::stop_token& stop) {
  const Waiter waiter(stop);
  std::list<Program> programs;
  while (waiter.wait(socket_.get())) {
    io::Descriptor socket(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    programs.remove_if([](const Program& program) { return program.left.load(); });
    if (socket.get() < 0) waiter.wait(-1, std::chrono::milliseconds(50));  // descriptors may have run out
    if (socket.get() < 0 || !live::detail::is_own_user(socket.get())) continue;
    // The one that has been silent longest makes room. It connects again when it has something to show.
    if (programs.size() == kMostPrograms) {
      programs.erase(std::ranges::min_element(programs, {}, [](const Program& one) { return one.heard.load(); }));
    }
    try {
      attend(programs, socket, inbox);
    } catch (const std::exception& error) {
      inbox.report(error);
      turn_away(socket.get(), error);
    }
  }
}

}  // namespace voxloupe
