#include "viewer/cli/command_line.hpp"
#include "viewer/cli/termination.hpp"

int main(int argc, char** argv) {
  voxloupe::handle_termination();
  return voxloupe::run_command_line(argc, argv);
}
