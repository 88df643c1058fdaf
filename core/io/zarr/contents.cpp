#include "core/io/zarr/contents.hpp"

#include <algorithm>
#include <set>

#include "core/io/bytes/text.hpp"
#include "core/io/zarr/image.hpp"

namespace voxloupe::io::zarr {
namespace {

/// The paths that a group's attributes name below it, which a server could not list.
std::vector<std::string> named_children(const Node& group) {
  const Json& attributes = ome_attributes(group);
  std::vector<std::string> paths;
  for (const Json* list : {&member(attributes, "labels"), &member(member(attributes, "plate"), "wells"),
                           &member(member(attributes, "well"), "images")}) {
    for (const Json& child : elements(*list)) {
      paths.push_back(key_in(group.path, checked_path(text_of(child.is_string() ? child : member(child, "path")))));
    }
  }
  return paths;
}

/// The images of a store that bioformats2raw has written; none for any other.
std::vector<std::string> series_paths(Hierarchy& hierarchy) {
  constexpr std::size_t kMostSeries = 100'000;
  const Json& attributes = ome_attributes(hierarchy.root());
  if (!attributes.contains("bioformats2raw.layout") || attributes.contains("plate")) return {};
  const Node* listing = hierarchy.find("OME");
  std::vector<std::string> paths = texts_of(listing != nullptr ? member(ome_attributes(*listing), "series") : Json());
  if (!paths.empty()) {
    std::ranges::transform(paths, paths.begin(), checked_path);
    return paths;
  }
  while (paths.size() < kMostSeries && hierarchy.find(std::to_string(paths.size())) != nullptr)
    paths.push_back(std::to_string(paths.size()));
  return paths;
}

class Contents {
 public:
  Contents(Reading& reading, Hierarchy& hierarchy) : reading_(reading), hierarchy_(hierarchy) {}

  /// The array or image at a path, if there is one. Throws Error where it is not of numbers.
  std::optional<Dataset> dataset_at(const std::string& path) {
    const Node* node = hierarchy_.find(path);
    std::vector<std::string> levels = node != nullptr ? ome_level_paths(*node) : std::vector<std::string>();
    if (node != nullptr && node->is_array) levels = {path};
    if (levels.empty()) levels = n5_level_paths(hierarchy_, path);
    if (levels.empty()) return std::nullopt;
    hierarchy_.prefetch({levels[0], key_in(path, "labels")});
    const Node* finest = hierarchy_.find(levels[0]);
    if (finest == nullptr || !finest->is_array) fail("its array {} is missing", quote(levels[0]));
    Shape shape = shape_of(*finest);
    if (finest->dialect == Dialect::N5) std::ranges::reverse(shape);
    Dataset dataset = array_dataset(path.empty() ? "/" : path, shape, data_type_of(*finest).name);
    if (levels.size() > 1) dataset.description += fmt::format(", {} levels", levels.size());
    return dataset;
  }

  /// Adds the datasets at these paths and below. One that is damaged does not keep the others from opening.
  void visit(const std::vector<std::string>& paths, int depth = 0) {
    constexpr std::size_t kAhead = 16;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      cut_short |= visited_.size() >= most_visits_;
      if (cut_short || depth > kDeepest) return;
      if (!visited_.insert(paths[i]).second) continue;
      if (i % kAhead == 0) hierarchy_.prefetch({&paths[i], &paths[i] + std::min(kAhead, paths.size() - i)});
      try {
        visit_one(paths[i], depth);
      } catch (const Error& error) {
        if (paths[i].empty()) throw;
        faults.push_back(fmt::format("{}: {}", quote(paths[i]), error.what()));
      }
    }
  }

  std::optional<std::size_t> index_of(const std::string& path) const {
    const auto found = std::ranges::find(datasets, path.empty() ? "/" : path, &Dataset::path);
    return found == datasets.end() ? std::nullopt : std::optional<std::size_t>(found - datasets.begin());
  }

  std::vector<Dataset> datasets;
  std::vector<std::string> faults;
  bool cut_short = false;

 private:
  static constexpr int kDeepest = 16;

  /// Text, dates, single numbers and xarray's coordinates are nothing to look at.
  static bool is_worth_listing(const Node& array) {
    if (shape_of(array).empty() || axis_names_of(array) == std::vector{Path(array.path).filename().string()})
      return false;
    try {
      return !data_type_of(array).name.empty();
    } catch (const Error&) {
      return false;
    }
  }

  void visit_one(const std::string& path, int depth) {
    reading_.progress.report(0);
    const Node* node = hierarchy_.find(path);
    if (node != nullptr && node->is_array && !path.empty() && !is_worth_listing(*node)) return;
    if (std::optional<Dataset> dataset = dataset_at(path)) {
      datasets.push_back(std::move(*dataset));
      if (node != nullptr && !ome_level_paths(*node).empty()) visit({key_in(path, "labels")}, depth + 1);
      return;
    }
    if (node != nullptr) visit(named_children(*node), depth + 1);
    visit(hierarchy_.children(path), depth + 1);
  }

  Reading& reading_;
  Hierarchy& hierarchy_;
  std::set<std::string> visited_;
  std::size_t most_visits_ = hierarchy_.is_slow() ? 100 : 20'000;
};

/// Returns the path of the dataset to read.
std::string choose_path(Reading& reading, Hierarchy& hierarchy) {
  Contents contents(reading, hierarchy);
  const std::vector<std::string> series = series_paths(hierarchy);
  contents.visit(series);
  contents.visit({""});

  // What is asked for may not have been listed.
  const auto insist_on = [&](const std::string& path) {
    if (contents.index_of(path)) return contents.index_of(path);
    const auto dataset =
        path.empty() ? contents.dataset_at(path) : naming(path, [&] { return contents.dataset_at(path); });
    if (dataset) contents.datasets.push_back(*dataset);
    return contents.index_of(path);
  };
  std::optional<std::size_t> conventional = contents.index_of("");
  if (!reading.options.dataset.empty()) {
    insist_on(checked_path(reading.options.dataset));
  } else if (!series.empty()) {
    std::vector<std::string> descriptions;
    for (const std::string& path : series) {
      const std::optional<std::size_t> index = contents.index_of(path);
      descriptions.push_back(
          fmt::format("image {}{}", quote(path), index ? ", " + contents.datasets[*index].description : ""));
    }
    const std::string& chosen = series[choose_series(reading, std::move(descriptions), 0)];
    conventional = insist_on(chosen);
    if (!conventional) fail("its image {} is missing", quote(chosen));
  }

  if (contents.datasets.empty() && !contents.faults.empty()) fail("{}", contents.faults.front());
  if (contents.datasets.empty() && !reading.options.dataset.empty())
    fail("there is no dataset {}", quote(reading.options.dataset));
  if (contents.datasets.empty() && hierarchy.is_slow()) {
    fail("it is a group, and a server cannot list what a group holds; name an array with --dataset");
  }
  if (!contents.faults.empty()) {
    reading.warn("Datasets that cannot be read are left out: {}. The first is {}.", contents.faults.size(),
                 contents.faults.front());
  }
  if (contents.cut_short) reading.note("Only the first datasets are listed; --dataset opens the others too.");
  const std::size_t chosen = choose_dataset(reading, std::move(contents.datasets), conventional);
  return std::string(trim(reading.loaded.datasets[chosen].path, "/"));
}

}  // namespace

void read_store(Reading& reading, const StorePtr& store) {
  Hierarchy hierarchy(store, reading.progress.stop);
  if (ome_level_paths(hierarchy.root()).size() > 1) hierarchy.prefetch(ome_level_paths(hierarchy.root()));
  const std::string path = choose_path(reading, hierarchy);
  if (hierarchy.root().dialect == Dialect::N5) return read_n5_image(reading, hierarchy, path);
  const Node& node = *hierarchy.find(path);
  if (node.is_array) return read_plain_array(reading, hierarchy, node);
  hierarchy.prefetch(ome_level_paths(node));
  read_ome_image(reading, hierarchy, node);
  for (const Dataset& dataset : reading.loaded.datasets) {
    if (dataset.path.starts_with(key_in(path, "labels/"))) reading.loaded.label_datasets.push_back(dataset.path);
  }
}

}  // namespace voxloupe::io::zarr
