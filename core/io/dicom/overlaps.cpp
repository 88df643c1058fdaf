#include "core/io/dicom/overlaps.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

using Neighbours = std::map<int, std::set<int>>;

void add_overlaps(std::vector<SegmentRun>& runs, Neighbours& neighbours) {
  constexpr std::size_t kMostAtOnePixel = 256;
  std::ranges::sort(runs, {}, &SegmentRun::begin);
  std::vector<SegmentRun> open;
  for (const SegmentRun& run : runs) {
    std::erase_if(open, [&](const SegmentRun& other) { return other.end <= run.begin; });
    if (open.size() == kMostAtOnePixel) fail("more than {} segments overlap in one voxel", kMostAtOnePixel);
    for (const SegmentRun& other : open) {
      if (other.segment != run.segment && neighbours[run.segment].insert(other.segment).second) {
        neighbours[other.segment].insert(run.segment);
      }
    }
    open.push_back(run);
  }
}

}  // namespace

// Brélaz's colouring: next comes the segment with the most channels barred, and it takes the first that is free.
std::map<int, int> separate_overlaps(std::vector<std::vector<SegmentRun>>& slices) {
  Neighbours neighbours;
  for (std::vector<SegmentRun>& runs : slices) add_overlaps(runs, neighbours);
  std::map<int, std::set<int>> barred;
  const auto urgency = [&](int segment) {
    return std::tuple(-std::ssize(barred[segment]), -std::ssize(neighbours.at(segment)), segment);
  };
  std::set<decltype(urgency(0))> waiting;
  for (const auto& [segment, others] : neighbours) waiting.insert(urgency(segment));

  std::map<int, int> channels;
  while (!waiting.empty()) {
    const int segment = std::get<2>(waiting.extract(waiting.begin()).value());
    int& channel = channels[segment];
    while (barred[segment].contains(channel)) ++channel;
    for (const int other : neighbours.at(segment)) {
      if (waiting.erase(urgency(other)) == 0) continue;
      barred[other].insert(channel);
      waiting.insert(urgency(other));
    }
  }
  return channels;
}

}  // namespace voxloupe::io::dicom
