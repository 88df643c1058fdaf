#include "viewer/files/view_snapshots.hpp"

#include "core/io/write/writers.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

using Path = std::filesystem::path;

bool is_as_written(const Path& file, const WrittenFiles& written) {
  const auto found = written.find(file);
  return found != written.end() && found->second == stamp_of(file);
}

Path snapshot_name(const Path& view, std::size_t layer, const WrittenFiles& own) {
  for (int attempt = 1;; ++attempt) {
    const std::string number = attempt > 1 ? fmt::format("-{}", attempt) : "";
    Path name = Path(view).replace_extension(fmt::format(".layer{}{}.nrrd", layer, number));
    if (!exists(symlink_status(name)) || is_as_written(name, own)) return name;
  }
}

}  // namespace

WrittenFiles write_view(const Path& path, SavedView saved, const WrittenFiles& earlier, const Progress& progress) {
  const Path view = lasting_path(path);
  std::vector<Layer>& layers = saved.view.scene.layers;
  const std::vector<Path> inputs = input_files(layers);
  check_outputs({&view, 1}, inputs);
  WrittenFiles own = is_as_written(view, earlier) ? earlier : WrittenFiles{};
  for (const Path& input : inputs) own.erase(input);  // an earlier snapshot that has been opened as a layer

  std::vector<std::pair<Path, Volume>> snapshots;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i].data->needs_snapshot()) continue;
    snapshots.emplace_back(snapshot_name(view, i, own), layers[i].volume);
    const LoadOptions options{.name = layers[i].data->file.options.name.empty() ? "" : layers[i].volume.name};
    layers[i].data = std::make_shared<DataSet>(DataSet{.file = {snapshots.back().first, options}});
  }
  const std::string text = view_file_text(path, saved);

  io::OutputFiles files;
  for (std::size_t i = 0; i < snapshots.size(); ++i) {
    const Progress share = nth_stage(progress, i, snapshots.size());
    files.add(snapshots[i].first, [&](const io::Sink& sink) { io::write_nrrd(sink, snapshots[i].second, share); });
  }
  files.add(path, [&](const io::Sink& sink) { sink(io::bytes_of(text)); });
  progress.report(1);
  files.commit();

  own[view] = stamp_of(view);
  for (const auto& [name, volume] : snapshots) own[name] = stamp_of(name);
  return own;
}

}  // namespace voxloupe
