#include "viewer/cli/command_line.hpp"

int main(int argc, char** argv) { return voxloupe::run_command_line(argc, argv); }
