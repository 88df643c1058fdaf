#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/support/error.hpp"

namespace voxloupe {

/// The command line is wrong.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Ends a command that has done its work, and has printed that the answer is no.
struct NegativeVerdict : std::exception {};

template <class... Args>
[[noreturn]] void misuse(fmt::format_string<Args...> sentence, Args&&... args) {
  throw UsageError(fmt::format(sentence, std::forward<Args>(args)...));
}

/// What a command declares its arguments to. They are taken in the order of declaring, whatever the order given.
class Flags {
 public:
  using Take = std::function<void(const std::string&)>;
  enum class Count { Optional, Required, Any, AtLeastOne };

  virtual ~Flags() = default;
  /// The heading in --help of the flags that follow.
  virtual void group(const std::string& heading) = 0;
  /// A name without dashes is a positional argument. `form` shows what the value looks like.
  virtual void value(const std::string& name, const std::string& form, const std::string& help, Take take,
                     Count count = Count::Optional) = 0;
  virtual void toggle(const std::string& name, const std::string& help, std::function<void()> take) = 0;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  /// Declares the arguments, and returns the work to do with them.
  std::function<std::function<void()>(Flags&)> declare;
};

/// For a class whose constructor declares its arguments, and whose run() does the work.
template <class Work>
std::function<void()> declare(Flags& flags) {
  return [work = std::make_shared<Work>(flags)] { work->run(); };
}

Command window_command();
Command info_command();
Command sample_command();
Command slice_command();
Command render_command();
Command apply_command();
Command measure_command();
Command stats_command();
Command mesh_command();
Command diff_command();
Command convert_command();
Command doctor_command();
/// For the Python package alone, and so in no list.
Command script_command();

/// One line on standard error.
void warn(const std::string& sentence);

}  // namespace voxloupe
