#include "core/engine/transfer_tables.hpp"

#include <algorithm>

namespace voxloupe {
namespace {

constexpr double kEntriesPerSegment = 128;  // between two points, unless there are hundreds
constexpr double kFewestEntries = 1024;
constexpr double kMostEntriesPerStretch = 8192;

using Points = std::span<const TransferPoint>;

/// Without the points at either end that change nothing, which may be far from the rest, as for a fill value.
Points telling_points(Points points) {
  const auto alike = [](const TransferPoint& a, const TransferPoint& b) {
    return a.opacity == b.opacity && (a.opacity == 0 || a.color == b.color);
  };
  while (points.size() > 2 && alike(points[0], points[1])) points = points.subspan(1);
  while (points.size() > 2 && alike(points.back(), points[points.size() - 2])) points = points.first(points.size() - 1);
  return points;
}

double width_of(Points points) { return points.back().value - points.front().value; }

/// The narrowest segment that is not a jump; 0 where there is none.
double finest_segment(Points points) {
  double finest = HUGE_VAL;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double width = points[i].value - points[i - 1].value;
    if (width > 0) finest = std::min(finest, width);
  }
  return finest < HUGE_VAL ? finest : 0;
}

/// The points of the first stretch: one jump, or as many segments as evenly spaced entries resolve.
Points first_stretch(Points points, double entries_per_segment) {
  std::size_t count = 2;
  for (double finest = width_of(points.first(2)); count < points.size(); ++count) {
    finest = std::min(finest, points[count].value - points[count - 1].value);
    if (!(entries_per_segment * width_of(points.first(count + 1)) < kMostEntriesPerStretch * finest)) break;
  }
  return points.first(count);
}

/// A table in host memory.
struct HostTable {
  std::vector<TransferStretch> stretches;
  std::vector<TransferEntry> entries;

  TransferTable view() const { return {entries.data(), stretches.data() + 1, int(stretches.size()) - 1, stretches[0]}; }
};

HostTable tabulate(const TableKey& key, Points points) {
  HostTable table;
  const auto add_entry = [&](glm::vec4 point) {
    const float alpha = -std::expm1(std::log1p(-saturate_unit(point.w * key.opacity)) * float(key.step));
    table.entries.push_back({pack_color30(point), alpha});
  };
  const double per_segment = std::clamp(2 * kMostEntriesPerStretch / double(points.size()), 4.0, kEntriesPerSegment);
  add_entry({points.front().color, points.front().opacity});
  for (Points rest = points; rest.size() > 1;) {
    const Points stretch = first_stretch(rest, per_segment);
    rest = rest.subspan(stretch.size() - 1);
    const double low = stretch.front().value;
    const double width = width_of(stretch);
    if (width > 0) {
      const int count = int(std::ceil(
          std::max(per_segment * width / finest_segment(stretch), kFewestEntries * width / width_of(points))));
      table.stretches.push_back({float(low), float(std::min(1 / width, 1e38)), float(count)});
      for (int i = 1; i < count; ++i) add_entry(key.transfer.at(low + width * i / count));
    } else {
      // The value at a jump belongs to its upper side, even where scaling a texel has rounded it down.
      const double slack = std::max(1e-6 * std::max(std::abs(low), finest_segment(points)), 1e-37);
      table.stretches.push_back({float(low - slack), float(1 / slack), 1});
    }
    add_entry({stretch.back().color, stretch.back().opacity});
  }
  if (table.stretches.empty()) table.stretches.push_back({0, 0, 0});

  // A background often lies just on a point of no opacity. The least of it there would add up to fog.
  for (const TransferPoint& point : points) {
    if (point.opacity > 0 || key.transfer.at(point.value).w > 0) continue;
    for (const float rounding : {0.2F, 0.8F}) {
      const auto index = std::size_t(table.view().index(float(point.value), rounding));
      if (index > 0 && index + 1 < table.entries.size()) table.entries[index].alpha = 0;
    }
  }
  return table;
}

std::shared_ptr<PreparedTable> make_table(FrameResources& resources, const TableKey& key) {
  const TransferPoint nothing;
  const Points points = key.transfer.points.empty() ? Points(&nothing, 1) : telling_points(key.transfer.points);
  const HostTable host = tabulate(key, points);
  std::vector<int> opaque_before{0};
  for (const TransferEntry& entry : host.entries) opaque_before.push_back(opaque_before.back() + int(entry.alpha > 0));

  auto table = std::make_shared<PreparedTable>();
  table->entries = resources.upload(host.entries);
  table->opaque_before = resources.upload(opaque_before);
  table->view = host.view();
  table->view.entries = contents<TransferEntry>(table->entries);
  if (host.stretches.size() > 1) table->stretches = resources.upload(host.stretches);
  table->view.later_stretches = table->stretches ? contents<TransferStretch>(table->stretches) + 1 : nullptr;
  table->finest = finest_segment(points);
  for (const TransferEntry& entry : host.entries) table->alphas.push_back(entry.alpha);
  return table;
}

}  // namespace

std::shared_ptr<PreparedTable> transfer_table(FrameResources& resources, const TableKey& key) {
  return resources.hold(resources.caches().tables.get(key, [&] { return make_table(resources, key); }));
}

}  // namespace voxloupe
