#pragma once

#include "viewer/state/data_set.hpp"
#include "viewer/state/feed.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// What files hold of a view, among the things that opening its scans again would not bring back.
class SavedWork {
 public:
  void add_view(const View& view);
  void add_voxels(const Layer& layer) { revisions_[layer.data->id] = layer.volume.revision; }

  /// What closing the view would lose, a phrase for each thing. The voxels of a program that is still pushing them are
  /// not among those, since the next push takes their place anyway.
  std::vector<std::string> lacking(const View& view, const std::map<DataId, Feed>& feeds) const;

 private:
  SharedList<Measurement> measurements_;
  SharedList<Keyframe> keyframes_;
  SharedList<Region> regions_;
  std::map<DataId, std::uint64_t> revisions_;
};

}  // namespace voxloupe
