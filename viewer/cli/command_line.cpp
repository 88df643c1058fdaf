#include "viewer/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "core/io/bytes/text.hpp"
#include "core/support/failure.hpp"
#include "core/support/letters.hpp"
#include "core/support/parallel.hpp"
#include "viewer/cli/command.hpp"
#include "viewer/cli/declarations.hpp"

namespace voxloupe {
namespace {

std::vector<Command> commands() {
  return {info_command(),  sample_command(), slice_command(), render_command(),  apply_command(), measure_command(),
          stats_command(), mesh_command(),   diff_command(),  convert_command(), doctor_command()};
}

class AppFlags final : public Flags {
 public:
  explicit AppFlags(CLI::App& app) : app_(app) {}

  void group(const std::string& heading) override { group_ = heading; }

  void value(const std::string& name, const std::string& form, const std::string& help, Take take,
             Count count) override {
    const auto take_all = [name, take = std::move(take)](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        try {
          take(text);
        } catch (const UsageError& error) {
          misuse("{} {}: {}", name.substr(name.rfind(',') + 1), text, error.what());
        }
      }
      return true;
    };
    CLI::Option* option = app_.add_option(name, take_all, help)->type_name(form)->group(group_);
    option->required(count == Count::Required || count == Count::AtLeastOne);
    if (count == Count::Any || count == Count::AtLeastOne) {
      option->expected(1, -1)->allow_extra_args();
    } else if (name.starts_with('-')) {
      option->take_last();
    }
  }

  void toggle(const std::string& name, const std::string& help, std::function<void()> take) override {
    app_.add_flag_callback(name, std::move(take), help)->group(group_);
  }

 private:
  CLI::App& app_;
  std::string group_ = "Options";
};

/// For a word that is no command.
void refuse_mistyped_command(const std::string& word) {
  std::error_code unreadable;
  if (word.find_first_of("./:") != std::string::npos || std::filesystem::exists(word, unreadable)) return;
  if (word == "help" || word == "version") misuse("there is no command or file {0}; did you mean --{0}?", word);
  for (const Command& command : commands()) {
    if (lower_case(word).starts_with(command.name.substr(0, 3))) {
      misuse("there is no command or file {}; did you mean {}?", word, command.name);
    }
  }
}

/// A first word that names no command is a file for the window.
void dispatch(int argc, char** argv) {
  Command command = window_command();
  // For the build alone, which makes the man page and the completions from it.
  if (argc == 2 && std::string_view(argv[1]) == "--dump-declarations") {
    fmt::print("{}\n", declarations_as_json(command, commands()));
    return;
  }
  std::string footer = "Commands, each with its own --help:\n";
  for (const Command& other : commands()) {
    footer += fmt::format("  {:9}{}\n", other.name, other.summary);
    if (argc > 1 && other.name == argv[1]) command = other;
  }
  if (argc > 1 && script_command().name == argv[1]) command = script_command();
  if (argc > 1 && command.name.empty()) refuse_mistyped_command(argv[1]);
  const int named = command.name.empty() ? 0 : 1;
  CLI::App app(command.summary, named != 0 ? "voxloupe " + command.name : "voxloupe");
  app.footer(fmt::format("{}Example:\n  {}", named != 0 ? "" : footer + "\n", command.example));
  app.get_formatter()->column_width(34);
  app.set_version_flag("--version", "voxloupe " VOXLOUPE_VERSION);
  AppFlags flags(app);
  const std::function<void()> work = command.declare(flags);
  try {
    app.parse(argc - named, argv + named);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    misuse("{}; see {} --help", error.what(), app.get_name());
  }
  work();
}

}  // namespace

void warn(const std::string& sentence) { std::fprintf(stderr, "voxloupe: %s\n", on_one_line(sentence).c_str()); }

int run_command_line(int argc, char** argv) {
  try {
    prepare_parallel_loops();
    int status = 0;
    try {
      dispatch(argc, argv);
    } catch (const NegativeVerdict&) {
      status = 3;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("standard output could not be written");
    return status;
  } catch (const UsageError& error) {
    warn(error.what());
    return 2;
  } catch (const std::exception& error) {
    warn(std::ferror(stdout) != 0 ? "standard output could not be written" : sentence_of(error));
  }
  return 1;
}

}  // namespace voxloupe
