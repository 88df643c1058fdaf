#include "viewer/cli/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/io/paths.hpp"

namespace voxloupe {

void declare_output(Flags& flags, std::string& path, const std::vector<std::string>& endings, const std::string& help,
                    Flags::Count count) {
  flags.group("Output");
  const auto take = [&path, endings](const std::string& text) {
    if (std::ranges::none_of(endings, [&](const std::string& ending) { return io::has_ending(text, ending); })) {
      misuse("the name must end in {}", fmt::join(endings, " or "));
    }
    path = text;
  };
  flags.value("-o,--output", "OUT", help, take, count);
}

}  // namespace voxloupe
