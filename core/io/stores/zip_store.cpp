#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "core/io/bytes/text.hpp"
#include "core/io/libzip.hpp"
#include "core/io/stores/store.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

/// What libzip reads the archive through. An exception cannot pass through C, and so waits here.
struct ZipSource {
  zip_int64_t run(void* data, zip_uint64_t length, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_READ:
        length = std::min(length, file.size - position);
        file.read(position, {static_cast<std::byte*>(data), length}, stop);
        position += length;
        return zip_int64_t(length);
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t wanted = libzip().zip_source_seek_compute_offset(position, file.size, data, length, &error);
        if (wanted >= 0) position = wanted;
        return wanted >= 0 ? 0 : -1;
      }
      case ZIP_SOURCE_TELL:
        return zip_int64_t(position);
      case ZIP_SOURCE_STAT: {
        auto* status = static_cast<zip_stat_t*>(data);
        libzip().zip_stat_init(status);
        status->size = file.size;
        status->valid = ZIP_STAT_SIZE;
        return sizeof *status;
      }
      case ZIP_SOURCE_ERROR:
        return libzip().zip_error_to_data(&error, data, length);
      default:
        return 0;
    }
  }

  static zip_int64_t callback(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    auto& source = *static_cast<ZipSource*>(self);
    try {
      return source.run(data, length, command);
    } catch (...) {
      source.thrown = std::current_exception();
      source.error.zip_err = ZIP_ER_READ;
      return -1;
    }
  }

  [[noreturn]] void raise(std::string_view cause) {
    if (thrown) std::rethrow_exception(std::exchange(thrown, nullptr));
    fail("the zip file is damaged or not supported: {}", lower_case(cause));
  }

  RandomAccess file;
  std::stop_token stop;
  std::uint64_t position = 0;
  zip_error_t error{};
  std::exception_ptr thrown;
};

class ZipStore final : public Store {
 public:
  ZipStore(RandomAccess file, const std::stop_token& stop)
      : source_{.file = std::move(file), .stop = stop, .thrown = nullptr} {
    zip_error_t error{};
    zip_source_t* source = zip_.zip_source_function_create(ZipSource::callback, &source_, &error);
    if (source == nullptr) throw std::bad_alloc();
    archive_.reset(zip_.zip_open_from_source(source, ZIP_RDONLY, &error));
    if (!archive_) {
      zip_.zip_source_free(source);
      const std::string cause = zip_.zip_error_strerror(&error);
      zip_.zip_error_fini(&error);
      source_.raise(cause);
    }
    list_entries();
  }

  SharedBytes get(const Part& part, const std::stop_token& stop) const override {
    const auto entry = entries_.find(key_in(root_, part.key));
    if (entry == entries_.end()) return nullptr;
    const std::scoped_lock lock(mutex_);
    source_.stop = stop;
    zip_stat_t status{};
    if (zip_.zip_stat_index(archive_.get(), entry->second, 0, &status) != 0)
      source_.raise(zip_.zip_strerror(archive_.get()));
    const Part range = part.within(status.size);
    const std::unique_ptr<zip_file_t, decltype(&::zip_fclose)> file(
        zip_.zip_fopen_index(archive_.get(), entry->second, 0), zip_.zip_fclose);
    if (!file) source_.raise(zip_.zip_strerror(archive_.get()));

    skip(file.get(), range.offset, status.comp_method == ZIP_CM_STORE);
    auto bytes = std::make_shared<Bytes>(range.length);
    read(file.get(), *bytes);
    // The checksum is verified on reading past the end.
    if (std::byte further{}; part.kind == Part::Kind::Whole && zip_.zip_fread(file.get(), &further, 1) < 0) {
      source_.raise(zip_.zip_file_strerror(file.get()));
    }
    return bytes;
  }

  std::vector<std::string> folders_in(const std::string& folder) const override {
    return folders_among(entries_, key_in(root_, folder));
  }

  bool has_latency() const override { return source_.file.has_latency; }

 private:
  // A writer can only append, so of several entries with one name the last holds.
  void list_entries() {
    std::optional<std::string> root;
    for (zip_int64_t i = 0, count = zip_.zip_get_num_entries(archive_.get(), 0); i < count; ++i) {
      const char* name = zip_.zip_get_name(archive_.get(), i, ZIP_FL_ENC_RAW);
      if (name == nullptr) continue;
      entries_[name] = i;
      const Path path = name;
      if (!is_metadata_name(path.filename().native())) continue;
      // The root is the folder that all metadata lie below.
      if (!root) root = path.parent_path();
      while (!root->empty() && !path.native().starts_with(*root + '/'))
        root->resize(root->rfind('/') == std::string::npos ? 0 : root->rfind('/'));
    }
    if (!root) fail("the zip file holds no Zarr or N5 store");
    root_ = *root;
  }

  void read(zip_file_t* file, std::span<std::byte> out) const {
    const zip_int64_t count = out.empty() ? 0 : zip_.zip_fread(file, out.data(), out.size());
    if (count != std::ssize(out)) source_.raise(count < 0 ? zip_.zip_file_strerror(file) : "an entry is cut short");
  }

  void skip(zip_file_t* file, std::uint64_t count, bool can_seek) const {
    if (count == 0) return;
    if (can_seek) {
      if (zip_.zip_fseek(file, zip_int64_t(count), SEEK_SET) != 0) source_.raise(zip_.zip_file_strerror(file));
      return;
    }
    for (Bytes unwanted(1 << 16); count > 0; count -= unwanted.size()) {
      unwanted.resize(std::min<std::uint64_t>(count, unwanted.size()));
      read(file, unwanted);
    }
  }

  const Libzip& zip_ = libzip();
  mutable std::mutex mutex_;  // libzip lets one thread at a time use an archive
  mutable ZipSource source_;
  std::unique_ptr<zip_t, decltype(&::zip_discard)> archive_{nullptr, zip_.zip_discard};
  std::map<std::string, zip_uint64_t> entries_;
  std::string root_;
};

}  // namespace

StorePtr zip_store(RandomAccess archive, const std::stop_token& stop) {
  return std::make_shared<ZipStore>(std::move(archive), stop);
}

}  // namespace voxloupe::io
