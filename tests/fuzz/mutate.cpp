// Damages each seed file in the same ways on every run. Every copy must be opened or refused, and quickly.

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <random>

#include "core/io/paths.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/io/scratch_folder.hpp"

namespace voxloupe::fuzz {
namespace {

std::string mutated(std::string bytes, std::mt19937& random) {
  using namespace std::string_view_literals;
  constexpr std::array kExtremes{"\0\0\0\0"sv, "\xff\xff\xff\xff"sv, "\xff\xff\xff\x7f"sv, "\0\0\x80\x7f"sv,
                                 "\0\x80"sv};
  constexpr std::array kWords{"-", "0", "99999999999", "e308", "nan", "\n", " ", ",", "\"", "%d"};
  const std::size_t at = random() % bytes.size();
  switch (random() % 6) {
    case 0:
      return bytes.substr(0, at);
    case 1:
      return bytes.erase(at, 1 + random() % 8);
    case 2:
      return bytes.insert(at, kWords[random() % kWords.size()]);
    case 3: {
      const std::string_view extreme = kExtremes[random() % kExtremes.size()];
      return bytes.replace(at / 2 * 2, extreme.size(), extreme);
    }
    default:
      bytes[at] = char(bytes[at] ^ 1 << random() % 8);
      return bytes;
  }
}

void survive_mutations_of(const io::Path& seed) {
  const ScratchFolder folder;
  const std::string whole = io::File(seed).head(SIZE_MAX);
  if (!exercise(folder, seed.filename(), whole)) throw std::logic_error("the seed itself is refused");

  const int rounds = io::has_ending(seed, ".dcm .h5") ? 15 : 300;  // each of these files starts a process
  std::mt19937 random(whole.size());
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::clock_t start = std::clock();
    accepted += exercise(folder, seed.filename(), mutated(whole, random)) ? 1 : 0;
    if (std::clock() - start > CLOCKS_PER_SEC)
      throw std::logic_error(fmt::format("round {} took over a second", round));
  }
  fmt::print("{} of {} opened\n", accepted, rounds);
}

}  // namespace
}  // namespace voxloupe::fuzz

int main(int argc, char** argv) {
  int seeds = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argc > 1 ? argv[1] : "seeds")) {
    if (!entry.is_regular_file()) continue;
    fmt::print("{}: ", entry.path().filename().string());
    std::fflush(stdout);  // names the seed even if it ends the process
    voxloupe::fuzz::survive_mutations_of(entry.path());
    ++seeds;
  }
  return seeds > 0 ? 0 : 1;
}
