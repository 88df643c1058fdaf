#include "viewer/window/fields.hpp"

#include "core/engine/operations.hpp"
#include "core/io/save.hpp"
#include "core/support/failure.hpp"
#include "viewer/files/results.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/window/cuda_code.hpp"
#include "viewer/window/profiles.hpp"
#include "viewer/window/readings.hpp"

namespace voxloupe {
namespace {

std::string level_set_text(const Volume& volume, double level, const LevelSetSize& size) {
  std::string unit = unit_symbol(volume.geometry);
  if (unit.empty()) unit = "units";
  return fmt::format("{0}\nAt level {1:g}: area {2:.7g} {4}², volume below {3:.7g} {4}³.", volume.name, level,
                     size.area, size.volume, unit);
}

Jobs::Outcome telling(std::string text) {
  return [message = Message{std::move(text), false}](Workspace& workspace) { workspace.report(message); };
}

}  // namespace

const LoupeTable* Fields::inspect(const LoupeQuery& query) {
  if (!renderer_.started()) return nullptr;
  const auto compute = [engine = renderer_.engine()](const LoupeQuery& asked) {
    try {
      return read_loupe(*engine.get().engine, asked);
    } catch (const std::exception& error) {
      return LoupeTable{.problem = sentence_of(error)};
    }
  };
  const auto* latest = (loupe_ ? *loupe_ : loupe_.emplace()).ask(query, compute, wake_);
  return latest != nullptr ? &latest->answer : nullptr;
}

const TexelValues* Fields::texel_values(const std::string& name, const TexelQuery& query) {
  if (!renderer_.started()) return nullptr;
  const auto compute = [engine = renderer_.engine()](const TexelQuery& asked) {
    try {
      return read_texels(*engine.get().engine, asked);
    } catch (const std::exception&) {
      return TexelValues{};  // the picture fails in the same way, and says why
    }
  };
  const auto* latest = texels_[name].ask(query, compute, wake_);
  const bool alike = latest != nullptr && latest->query.layer == query.layer && latest->query.sampler == query.sampler;
  return alike ? &latest->answer : nullptr;
}

const Profile* Fields::profile(const ProfileQuery& query) {
  if (!renderer_.started()) return nullptr;
  const auto compute = [engine = renderer_.engine()](const ProfileQuery& asked) {
    try {
      return read_profile(*engine.get().engine, asked);
    } catch (const std::exception& error) {
      return Profile{.problem = sentence_of(error)};
    }
  };
  const auto* latest = (profile_ ? *profile_ : profile_.emplace()).ask(query, compute, wake_);
  return latest != nullptr ? &latest->answer : nullptr;
}

std::optional<DifferenceFigures> Fields::difference(const std::string& name) const {
  return renderer_.difference(name);
}

std::string Fields::cuda_code(const SliceRequest& request, const Layer& layer) const {
  return slice_as_cuda(request, layer);
}

Jobs::Work Fields::operation_work(OperationOrder order) const {
  return [order = std::move(order), engine = renderer_.engine()](const Progress& progress) -> Jobs::Outcome {
    return [source = order.source, result = make_result(*engine.get().engine, order, progress)](Workspace& workspace) {
      add_result(workspace, source, result);
    };
  };
}

Jobs::Work Fields::measure_work(Layer layer, double level) const {
  return [layer = std::move(layer), level, engine = renderer_.engine()](const Progress& progress) {
    const LevelSetSize size = measure_level_set(*engine.get().engine, layer, level, progress.stop);
    return telling(level_set_text(layer.volume, level, size));
  };
}

Jobs::Work Fields::save_work(Volume volume, std::filesystem::path path) const {
  return [volume = std::move(volume), path = std::move(path)](const Progress& progress) {
    save_volume(path, volume, progress);
    return telling(fmt::format("Saved {}.", path.string()));
  };
}

void Fields::save_table(const std::filesystem::path& path, const std::string& csv) const { save_text(path, csv); }

void Fields::end_frame() {
  if (profile_ && profile_->unused()) profile_.reset();
  if (loupe_ && loupe_->unused()) loupe_.reset();
  std::erase_if(texels_, [](const auto& entry) { return entry.second.unused(); });
  answered_ = true;
  const auto end = [&](auto& latest) {
    answered_ &= !latest.awaited();
    latest.end_frame();
  };
  if (loupe_) end(*loupe_);
  if (profile_) end(*profile_);
  for (auto& [name, latest] : texels_) end(latest);
}

}  // namespace voxloupe
