#include "viewer/cli/command_line.hpp"
#include "viewer/cli/endings.hpp"

int main(int argc, char** argv) {
  voxloupe::guard_endings();
  return voxloupe::run_command_line(argc, argv);
}
