#include <algorithm>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/npy.hpp"
#include "core/io/libzip.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kNpyEnding = ".npy";

class EntryStream final : public Stream {
 public:
  EntryStream(const Libzip& library, zip_t* archive, const zip_stat_t& entry, std::uint64_t archive_bytes)
      : library_(library), file_(library.zip_fopen_index(archive, entry.index, 0), library.zip_fclose) {
    if (!file_) fail_damaged(library.zip_strerror(archive));
    const double best_ratio = entry.comp_method == ZIP_CM_STORE ? 1 : kBestDeflateRatio;
    most_ = std::min(double(entry.size), double(archive_bytes) * best_ratio);
  }

  std::size_t read_some(std::span<std::byte> out) override {
    const zip_int64_t count = library_.zip_fread(file_.get(), out.data(), out.size());
    if (count < 0) fail_damaged(library_.zip_file_strerror(file_.get()));
    most_ -= double(count);
    return count;
  }

  double most() const override { return most_; }

  void finish() override {
    for (std::array<std::byte, 1 << 14> rest; read_some(rest) != 0;) {
    }
  }

 private:
  [[noreturn]] static void fail_damaged(std::string_view cause) { fail("it is damaged or not supported: {}", cause); }

  const Libzip& library_;
  std::unique_ptr<zip_file_t, decltype(&::zip_fclose)> file_;
  double most_ = 0;
};

}  // namespace

// The first entry's name follows its length, at byte 26, and one more length.
bool is_npz(std::string_view head) {
  if (head.size() < 30 || !is_zip(head)) return false;
  return head.substr(30, std::uint8_t(head[26]) | std::uint8_t(head[27]) << 8).ends_with(kNpyEnding);
}

void read_npz(Reading& reading) {
  const Libzip& library = libzip();
  const std::unique_ptr<zip_t, decltype(&::zip_discard)> archive(
      library.zip_open(reading.path.c_str(), ZIP_RDONLY, nullptr), library.zip_discard);
  if (!archive) fail("it is cut short or damaged, or is not a zip file");
  const std::uint64_t bytes = file_size(reading.path);
  const auto with_entry = [&](const zip_stat_t& entry, const auto& work) {
    naming(quote(entry.name), [&] {
      EntryStream stream(library, archive.get(), entry, bytes);
      work(stream);
    });
  };

  std::vector<Dataset> datasets;
  std::vector<zip_stat_t> entries;
  zip_stat_t entry{};
  for (zip_uint64_t i = 0; library.zip_stat_index(archive.get(), i, 0, &entry) == 0; ++i) {
    std::string_view name = entry.name;
    if (!name.ends_with(kNpyEnding) || name.starts_with("__MACOSX/")) continue;
    name.remove_suffix(kNpyEnding.size());
    with_entry(entry, [&](Stream& stream) {
      std::optional<Dataset> dataset = npy_dataset(std::string(name), stream);
      if (!dataset && name != reading.options.dataset) return;
      datasets.push_back(dataset.value_or(Dataset{std::string(name)}));  // reading it says what is wrong
      entries.push_back(entry);
    });
  }
  with_entry(entries[choose_dataset(reading, std::move(datasets))],
             [&](Stream& stream) { read_npy_from(reading, stream); });
}

}  // namespace voxloupe::io
