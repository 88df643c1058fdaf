#pragma once

#include <functional>

#include "viewer/state/data_set.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// The latest version of each data set. It is outside undo: new voxels or statistics change the store, and a view
/// follows when it is next bound.
class DataStore {
 public:
  /// Null for one that it does not have.
  std::shared_ptr<const DataSet> find(DataId id) const;

  /// Adds a data set, or a newer version of one. Results that were made from other voxels get a warning.
  void put(DataSet data);

  /// Takes in the data sets that are new in a view, and fits each layer to the latest version of its own.
  void bind(View& view);

  /// Removes the data sets that are not `needed`, and returns them, since freeing them may take long.
  std::vector<std::shared_ptr<const DataSet>> remove_unless(const std::function<bool(DataId)>& needed);

 private:
  void mark_outdated_results();

  std::map<DataId, std::shared_ptr<const DataSet>> latest_;
};

/// A view without voxels and statistics, as undo keeps it. It can be drawn again once it is bound.
View unbound(View view);

}  // namespace voxloupe
