#include "viewer/cli/termination.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/io/write/output_file.hpp"
#include "core/support/failure.hpp"

namespace voxloupe {
namespace {

// A handler may make only async-signal-safe calls, so it hands its signal to a thread.
sem_t signal_arrived;
std::atomic<int> arrived_signal;

void note_signal(int number) {
  arrived_signal = number;
  sem_post(&signal_arrived);
}

void end_on_signal() {
  while (sem_wait(&signal_arrived) != 0) continue;
  io::abandon_writes();
  std::raise(arrived_signal);  // a shell stops its loop only if the signal itself ends the command
}

/// TBB's workers start each other, and nothing can catch what they throw when that fails.
[[noreturn]] void end_on_exception() {
  io::abandon_writes();
  if (!std::current_exception()) std::abort();
  try {
    throw;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "voxloupe: %s\n", sentence_of(error));
    const bool lack_of_memory = sentence_of(error) != error.what();
    if (lack_of_memory) std::_Exit(1);
  }
  std::abort();
}

}  // namespace

void handle_termination() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_terminate(end_on_exception);
  sem_init(&signal_arrived, 0, 0);
  std::thread(end_on_signal).detach();
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = note_signal;
    action.sa_flags = int(SA_RESTART | SA_RESETHAND);
    sigaction(number, &action, nullptr);
  }
}

}  // namespace voxloupe
