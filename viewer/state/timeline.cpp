#include "viewer/state/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxloupe {

const Moment* Timeline::find(std::uint64_t id) const {
  const auto found = std::ranges::lower_bound(moments, id, {}, &Moment::id);
  return found != moments.end() && found->id == id ? &*found : nullptr;
}

const Moment* Timeline::before(std::uint64_t id) const {
  const Moment* moment = find(id);
  return moment == nullptr || moment == moments.data() ? nullptr : moment - 1;
}

std::vector<Moment> Timeline::kept() const {
  std::vector<Moment> all;
  std::ranges::copy_if(moments, std::back_inserter(all), &Moment::kept);
  return all;
}

const Moment* Timeline::kept_at(std::int64_t step) const {
  const Moment* found = nullptr;
  for (const Moment& moment : moments) {
    if (moment.kept && (found == nullptr || moment.step <= step)) found = &moment;
  }
  return found;
}

void Timeline::note_first_bad() {
  const std::uint64_t count = moments.back().values.nonfinite;
  const std::uint64_t at_start = moments.front().values.nonfinite;
  const bool outgrows_mask = first_bad == moments.front().id && moments.size() > 2 && count > at_start &&
                             moments[1].values.nonfinite <= at_start;
  if ((!first_bad && count > 0) || outgrows_mask) first_bad = moments.back().id;
}

std::string timeline_csv(std::span<const Moment> moments, const VoxelTrace* trace, const char* step_name,
                         std::span<const double> region) {
  std::string csv = fmt::format("{},min,max,mean,nonfinite{}{}\n", step_name, trace != nullptr ? ",crosshair" : "",
                                region.empty() ? "" : ",region");
  for (const auto& [id, step, values, kept] : moments) {
    csv += fmt::format("{},{},{},{},{}", step, values.min(), values.max(), values.mean(), values.nonfinite);
    if (trace != nullptr) csv += trace->contains(id) ? fmt::format(",{}", trace->at(id)) : ",";
    if (id < region.size()) csv += fmt::format(",{}", region[id]);
    csv += '\n';
  }
  return csv;
}

}  // namespace voxloupe
