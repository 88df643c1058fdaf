#include "viewer/files/outputs.hpp"

#include <sys/stat.h>

#include "core/io/paths.hpp"
#include "core/io/write/output_file.hpp"
#include "core/support/url.hpp"

namespace voxloupe {

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_dev, status.st_ino, status.st_size, io::nanoseconds(status.st_mtim)};
}

std::vector<std::filesystem::path> input_files(std::span<const Layer> layers) {
  std::vector<std::filesystem::path> files;
  for (const Layer& layer : layers) {
    const DataSet& data = *layer.data;
    for (const FileRequest& file : data.files()) files.push_back(file.path);
    std::ranges::copy(data.origin.parts, std::back_inserter(files));
    std::ranges::copy(data.origin.slices, std::back_inserter(files));
  }
  return files;
}

void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs) {
  std::map<FileStamp, std::filesystem::path> replaced;
  for (const std::filesystem::path& output : outputs) {
    io::check_writable(output);
    if (const FileStamp stamp = stamp_of(output); stamp.inode != 0) replaced.emplace(stamp, output);
  }
  if (replaced.empty()) return;
  for (const std::filesystem::path& input : inputs) {
    if (const auto found = replaced.find(stamp_of(input)); found != replaced.end()) {
      fail("{}: it would replace the input {}; choose another name", found->second.string(), input.string());
    }
  }
}

void check_output_folder(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
  const auto lies_in = [](const std::filesystem::path& inner, const std::filesystem::path& folder) {
    std::error_code absent;
    std::filesystem::path path = weakly_canonical(absolute(inner), absent);
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (equivalent(path, folder, absent)) return true;
    }
    return false;
  };
  for (const std::filesystem::path& input : inputs) {
    if (is_url(input)) continue;
    if (lies_in(input, output)) {
      fail("{}: it would replace the input {}; choose another name", output.string(), input.string());
    }
    if (is_store(input) && lies_in(output, is_directory(input) ? input : io::folder_of(input))) {
      fail("{}: it would lie inside the input {}; choose another place", output.string(), input.string());
    }
  }
}

}  // namespace voxloupe
