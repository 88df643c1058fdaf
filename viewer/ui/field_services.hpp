#pragma once

#include "viewer/state/jobs.hpp"
#include "viewer/state/loupe.hpp"
#include "viewer/state/measuring.hpp"
#include "viewer/state/pictures.hpp"
#include "viewer/state/recipes.hpp"

namespace voxloupe {

/// What the UI asks of the engine about values. Nothing here waits for it.
class FieldServices {
 public:
  virtual ~FieldServices() = default;

  // Ask these in every frame. They return the latest answer, which may be to an earlier question, or null; it lasts
  // until the frame ends. A frame is drawn when a newer one is ready.

  virtual const LoupeTable* inspect(const LoupeQuery& query) = 0;
  /// Never the values of another layer or sampler. Each picture has a `name` of its own.
  virtual const TexelValues* texel_values(const std::string& name, const TexelQuery& query) = 0;
  virtual const Profile* profile(const ProfileQuery& query) = 0;

  /// Of the latest picture called `name`, if it is a difference.
  virtual std::optional<DifferenceFigures> difference(const std::string& name) const = 0;

  /// CUDA source that samples a layer as this slice does.
  virtual std::string cuda_code(const SliceRequest& request, const Layer& layer) const = 0;

  virtual Jobs::Work operation_work(OperationOrder order) const = 0;
  /// Reports the area of a level set and the volume below it, as a message.
  virtual Jobs::Work measure_work(Layer layer, double level) const = 0;
  virtual Jobs::Work save_work(Volume volume, std::filesystem::path path) const = 0;
  /// Writes at once, and throws where it cannot.
  virtual void save_table(const std::filesystem::path& path, const std::string& csv) const = 0;
};

}  // namespace voxloupe
