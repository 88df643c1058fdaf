#include "core/engine/transfer_tables.hpp"

#include <algorithm>

namespace voxloupe {
namespace {

constexpr double kEntriesPerStretch = 128;
constexpr double kLeastEntriesPerStretch = 16;
constexpr double kFewestEntries = 1024;
constexpr double kMostEntries = 32768;

/// Without the points at either end that change nothing, which may be far from the rest, as for a fill value.
std::span<const TransferPoint> telling_points(std::span<const TransferPoint> points) {
  const auto alike = [](const TransferPoint& a, const TransferPoint& b) {
    return a.opacity == b.opacity && (a.opacity == 0 || a.color == b.color);
  };
  while (points.size() > 2 && alike(points[0], points[1])) points = points.subspan(1);
  while (points.size() > 2 && alike(points.back(), points[points.size() - 2])) points = points.first(points.size() - 1);
  return points;
}

/// The range over the narrowest stretch between two points.
double finest_detail(std::span<const TransferPoint> points, double range) {
  double detail = 1;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double width = points[i].value - points[i - 1].value;
    if (width > 0) detail = std::max(detail, range / width);
  }
  return detail;
}

std::shared_ptr<PreparedTable> make_table(Binder& binder, const TableKey& key) {
  const TransferPoint nothing;
  const auto points = key.transfer.points.empty() ? std::span(&nothing, 1) : telling_points(key.transfer.points);
  const double low = points.front().value;
  const double range = points.back().value - low;
  const double detail = finest_detail(points, range);
  const int last = int(std::clamp(kEntriesPerStretch * detail, kFewestEntries, kMostEntries)) - 1;
  auto table = std::make_shared<PreparedTable>();
  TransferTable& view = table->view;
  view = {.low = float(low),
          .entries_per_value = float(std::min(last / range, 1e38)),
          .last = last,
          .step = float(key.step)};

  std::vector<TransferEntry> entries;
  for (int i = 0; i <= last; ++i) {
    // The end entries stand for all that is beyond, also where the function jumps at its first point.
    const glm::vec4 point = key.transfer.at(i == 0 ? -HUGE_VAL : (i == last ? HUGE_VAL : low + range * i / last));
    entries.push_back(view.entry({glm::vec3(point), point.w * key.opacity}));
  }
  const bool resolved = kLeastEntriesPerStretch * detail <= kMostEntries;
  std::vector<TransferKnot> knots;
  for (const TransferPoint& point : points) {
    knots.push_back({float(point.value), {point.color, point.opacity * key.opacity}});
    // A background often lies just on a point of no opacity. The least of it there would add up to fog.
    if (point.opacity > 0 || range == 0) continue;
    for (const float rounding : {0.2F, 0.8F}) {
      const int index = view.index(float(point.value), rounding);
      if (index > 0 && index < last) entries[index].alpha = 0;
    }
  }

  std::vector<int> opaque_before{0};
  for (const TransferEntry& entry : entries) {
    opaque_before.push_back(opaque_before.back() + (entry.alpha > 0 || !resolved ? 1 : 0));
  }
  table->densest = std::ranges::max(entries, {}, &TransferEntry::alpha).alpha;
  table->buffers = {binder.upload(entries), binder.upload(opaque_before), resolved ? nullptr : binder.upload(knots)};
  view.entries = contents<TransferEntry>(table->buffers[0]);
  view.opaque_before = contents<int>(table->buffers[1]);
  view.knots = contents<TransferKnot>(table->buffers[2]);
  view.knot_count = int(knots.size());
  table->finest = range / detail;
  return table;
}

}  // namespace

std::shared_ptr<PreparedTable> transfer_table(Binder& binder, const TableKey& key) {
  return binder.hold(binder.caches().tables.get(key, [&] { return make_table(binder, key); }));
}

}  // namespace voxloupe
