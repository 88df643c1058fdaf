#pragma once

#include "core/engine/shared_engine.hpp"
#include "core/support/executor.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/data_set.hpp"
#include "viewer/state/loupe.hpp"
#include "viewer/state/measuring.hpp"

namespace voxloupe {

/// The latest answer to a question that changes from frame to frame. It may be that to an earlier one.
template <class Query, class Values>
struct Reading {
  Query query;
  std::optional<Values> values;  // none before the first answer, and after a failure
  std::string problem;           // that failure
  bool current = false;          // it answers the question as it was last asked
  Clock::time_point asked_at;    // of the question that is being answered
};

struct RawPreviewQuery {
  std::filesystem::path path;
  RawLayout layout;
  std::string axes;

  bool operator==(const RawPreviewQuery&) const = default;
};

/// Two slices of a headerless file, as preview_raw gives them, with contrast to suit.
using RawPreview = std::array<Layer, 2>;

/// The values that the window shows as text. Ask in every frame: nothing here waits, and the executor wakes its owner
/// when there is a newer answer. Each question is answered in turn, and those that come and go meanwhile are skipped.
class Readings {
 public:
  Readings(Executor& executor, std::shared_ptr<SharedEngine> engine)
      : executor_(executor), engine_(std::move(engine)) {}

  using Stored = Reading<std::vector<LayerVoxel>, std::vector<std::string>>;

  const Stored& stored_values(const std::vector<LayerVoxel>& voxels);
  const Reading<LoupeQuery, LoupeTable>& loupe(const LoupeQuery& query);
  const Reading<ProfileQuery, Profile>& profile(const ProfileQuery& query);
  const Reading<RawPreviewQuery, RawPreview>& raw_preview(const RawPreviewQuery& query);
  /// Null, and never the values of another layer or sampler. Each picture has a `name` of its own.
  const TexelValues* texels(const std::string& name, const TexelQuery& query);

  /// Drops the answers that this frame did not ask for, and with them their volumes. Once a layer has gone, whose file
  /// a question may be waiting for, or the engine has changed, all are asked afresh.
  void end_frame(const View& view);
  /// Whether the last frame had the answer to all that it asked.
  bool answered() const { return answered_; }

 private:
  template <class Query, class Values>
  struct Slot {
    Reading<Query, Values> reading;
    bool has_answer = false;
    bool asked = false;  // in this frame
    Query running;
    Task<Values> task;
  };

  /// `read` takes the engine and the query, and may take a Progress too.
  template <class Query, class Values, class Read>
  const Reading<Query, Values>& ask(Slot<Query, Values>& slot, const Query& query, Read read);

  Executor& executor_;
  std::shared_ptr<SharedEngine> engine_;
  Slot<std::vector<LayerVoxel>, std::vector<std::string>> stored_;
  Slot<LoupeQuery, LoupeTable> loupe_;
  Slot<ProfileQuery, Profile> profile_;
  Slot<RawPreviewQuery, RawPreview> raw_preview_;
  std::map<std::string, Slot<TexelQuery, TexelValues>> texels_;
  std::shared_ptr<Engine> asked_engine_;
  std::vector<LayerId> asked_layers_;
  bool answered_ = true;
};

}  // namespace voxloupe
