#include "viewer/script/connections.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <list>

#include "viewer/live/waiter.hpp"
#include "viewer/script/given_array.hpp"

namespace voxloupe::script {
namespace {

struct Connection {
  io::Descriptor socket;
  std::atomic<bool> closed = false;
  std::jthread thread;

  ~Connection() { shutdown(socket.get(), SHUT_RDWR); }  // which ends all waiting of the thread
};

}  // namespace

Connections::Connections(std::shared_ptr<SharedEngine> engine, std::function<void()> wake)
    : engine_(std::move(engine)), wake_(std::move(wake)) {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode))
    fail("--script is for Python's voxloupe.Viewer, which gives it a socket as its standard input");
  thread_ = std::jthread([this](const std::stop_token& stop) {
    try {
      accept(stop);
    } catch (const std::exception&) {
      shutdown(STDIN_FILENO, SHUT_RDWR);  // so that a script that lives on is not kept waiting
    }
    ended_ = true;
    wake_();
  });
}

void Connections::accept(const std::stop_token& stop) {
  const Waiter waiter(stop);
  std::list<Connection> connections;
  while (waiter.wait(STDIN_FILENO)) {
    std::byte knock{};
    std::vector<io::Descriptor> sockets;
    receive_bytes(STDIN_FILENO, {&knock, 1}, &sockets);
    connections.remove_if([](const Connection& connection) { return connection.closed.load(); });
    for (io::Descriptor& socket : sockets) {
      Connection& connection = connections.emplace_back();
      connection.socket = std::move(socket);
      connection.thread = std::jthread([this, &connection] {
        try {
          serve(connection.socket.get());
        } catch (const std::exception&) {
          shutdown(connection.socket.get(), SHUT_RDWR);
        }
        connection.closed = true;
      });
    }
  }
}

void Connections::serve(int socket) {
  const auto result_array = std::make_shared<ResultArray>();
  for (;;) {
    std::vector<io::Descriptor> files;
    Json reply;
    try {
      Json message = receive_message(socket, &files);
      const auto request = std::make_shared<Request>();
      if (message.contains("array"))
        request->array = receive_array(socket, message.at("array"), std::move(files), *engine_);
      request->message = std::move(message);
      request->result_array = result_array;
      reply = hand_over(socket, request);
    } catch (const HungUp&) {
      throw;
    } catch (const std::exception& error) {
      reply = failure_reply(error);
    }
    result_array->send_with(socket, std::move(reply));
  }
}

Json Connections::hand_over(int socket, const std::shared_ptr<Request>& request) {
  if (request->replied.get() < 0) fail("{}", io::system_cause());
  {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(request);
  }
  arrived_.notify_one();
  wake_();
  // A script says nothing while it waits, so its socket stirs only when it is closed.
  std::array<pollfd, 2> events{{{request->replied.get(), POLLIN}, {socket, POLLIN}}};
  while (poll(events.data(), events.size(), -1) < 0 && errno == EINTR) continue;
  if (eventfd_t count = 0; events[0].revents != 0 && eventfd_read(request->replied.get(), &count) == 0)
    return std::move(request->reply);
  request->abandoned = true;
  wake_();
  throw HungUp();
}

std::vector<std::shared_ptr<Request>> Connections::take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (Clock::now() < deadline) arrived_.wait_until(lock, deadline, [&] { return !waiting_.empty(); });
  return std::exchange(waiting_, {});
}

}  // namespace voxloupe::script
