#include "viewer/files/outputs.hpp"

#include <sys/stat.h>

#include "core/io/write/output_file.hpp"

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
    for (const FileRequest& file : files_of(data.recipe.value_or(Recipe{data.file}))) files.push_back(file.path);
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

}  // namespace voxloupe
