#pragma once

#include "viewer/ui/field_services.hpp"
#include "viewer/window/latest_answer.hpp"
#include "viewer/window/renderer.hpp"

namespace voxloupe {

class Fields final : public FieldServices {
 public:
  /// `wake` is called, from any thread, when there is a new answer.
  Fields(const Renderer& renderer, void (*wake)()) : renderer_(renderer), wake_(wake) {}

  const LoupeTable* inspect(const LoupeQuery& query) override;
  const TexelValues* texel_values(const std::string& name, const TexelQuery& query) override;
  const Profile* profile(const ProfileQuery& query) override;
  std::optional<DifferenceFigures> difference(const std::string& name) const override;
  std::string cuda_code(const SliceRequest& request, const Layer& layer) const override;
  Jobs::Work operation_work(OperationOrder order) const override;
  Jobs::Work measure_work(Layer layer, double level) const override;
  Jobs::Work save_work(Volume volume, std::filesystem::path path) const override;
  void save_table(const std::filesystem::path& path, const std::string& csv) const override;

  /// Drops the answers that this frame did not ask for, and with them their volumes.
  void end_frame();
  /// Whether the last frame had the answer to all that it asked.
  bool answered() const { return answered_; }

 private:
  const Renderer& renderer_;
  void (*wake_)();
  std::optional<LatestAnswer<LoupeQuery, LoupeTable>> loupe_;
  std::map<std::string, LatestAnswer<TexelQuery, TexelValues>> texels_;
  std::optional<LatestAnswer<ProfileQuery, Profile>> profile_;
  bool answered_ = true;
};

}  // namespace voxloupe
