#include "viewer/window/renderer.hpp"

#include "viewer/pictures/passes.hpp"

namespace voxloupe {
namespace {

constexpr std::chrono::milliseconds kQuickFrame{8};

}  // namespace

bool Renderer::begin_frame() {
  const std::shared_ptr<Engine> before = std::exchange(engine_, shared_engine_->started());
  if (engine_ != before) path_ = choose_path(engine_->backend(), shared_engine_->why_not_cuda());
  if (std::exchange(path_has_changed_, false) || engine_ != before) {
    for (auto& [name, entry] : pictures_) retire(entry);
    pictures_.clear();
  }
  return before && engine_ != before;
}

std::string Renderer::draw(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                           ImDrawList& list, const Rect& area) {
  if (!engine_) return "";
  const bool mapped = path_.path == FramePath::Mapped;
  if (!pictures_.contains(name))
    pictures_.emplace(name, Entry{std::make_unique<PanePicture>(executor_, engine_, mapped)});
  Entry& entry = pictures_.at(name);
  if (entry.picture->painter().draws_closed_layer(request)) {
    auto next = std::make_unique<PanePicture>(executor_, engine_, mapped, entry.picture->texture());
    retire(entry);
    entry.picture = std::move(next);
  }
  entry.shown = true;
  PanePicture& picture = *entry.picture;
  picture.painter().want(request);
  advance(picture);
  if (picture.failure().empty() && picture.texture()->size().x > 0)
    presenter_.add(list, area, *picture.texture(), strokes);
  return picture.failure();
}

void Renderer::advance(PanePicture& picture) {
  if (path_has_changed_) return;
  try {
    picture.advance();
  } catch (const InteropError& error) {
    // If the GPU itself has failed, the controller's next update finds that.
    path_ = {FramePath::Host, error.what()};
    path_has_changed_ = true;
  }
}

std::optional<DifferenceFigures> Renderer::difference(const std::string& name) const {
  const auto found = pictures_.find(name);
  return found == pictures_.end() ? std::nullopt : found->second.picture->frame().difference;
}

PictureNote Renderer::note(const std::string& name) const {
  const auto found = pictures_.find(name);
  if (found == pictures_.end()) return {};
  const Painter::Frame& frame = found->second.picture->frame();
  std::string words = loader_.caption(frame.plan, frame.detail);
  if (frame.paths > 1) words += fmt::format("{}{} paths a pixel", words.empty() ? "Converging: " : "; ", frame.paths);
  return {words, frame.detail.failure, frame.detail.damaged};
}

void Renderer::admit_quick_frames() {
  const Clock::time_point deadline = Clock::now() + kQuickFrame;
  for (auto& [name, entry] : pictures_) {
    const Painter& painter = entry.picture->painter();
    while (entry.shown && painter.is_behind() && painter.latency() < kQuickFrame && !path_has_changed_) {
      executor_.wait_until([&] { return painter.is_done(); }, deadline);
      if (!painter.is_done()) break;
      advance(*entry.picture);
    }
  }
}

void Renderer::retire(Entry& entry) {
  entry.picture->painter().stop();
  retired_.push_back(std::move(entry.picture));
}

void Renderer::load_voxels() {
  std::vector<VoxelLoader::Picture> waiting;
  waiting.reserve(pictures_.size());
  for (auto& [name, entry] : pictures_)
    waiting.push_back({entry.picture->painter().request(), entry.picture->frame().plan, entry.picture->frame().detail});
  if (!loader_.update(engine_, waiting)) return;
  for (auto& [name, entry] : pictures_) entry.picture->painter().replan();
}

RenderStatus Renderer::gather_status() {
  RenderStatus status{.path = std::string(name_of(path_.path)),
                      .reason = path_.reason,
                      .device = engine_->backend().device(),
                      .degraded = path_.path != FramePath::Mapped,
                      .drawn = !pictures_.empty(),
                      .finished = true};
  for (auto& [name, entry] : pictures_) {
    const Painter::Frame& frame = entry.picture->frame();
    status.drawn &= entry.picture->texture()->size().x > 0;
    status.finished &= entry.picture->painter().is_finished() && !loader_.is_coming(frame.plan, frame.detail);
    status.paged |= frame.plan.paged;
    status.milliseconds += frame.milliseconds;
    if (!is_3d(entry.picture->painter().request())) continue;
    status.frames_3d += entry.picture->frame_count();
    status.size_3d = entry.picture->texture()->size();
  }
  return status;
}

void Renderer::end_frame() {
  presenter_.end_frame();
  if (!engine_) return;
  for (auto& [name, entry] : pictures_) {
    if (!std::exchange(entry.shown, false)) retire(entry);
  }
  std::erase_if(pictures_, [](const auto& entry) { return !entry.second.picture; });
  std::erase_if(retired_,
                [](const auto& picture) { return !picture->painter().is_drawing() || picture->painter().is_done(); });
  load_voxels();

  const RenderStatus status = gather_status();
  const auto is_due = [](auto& entry) { return entry.second.picture->painter().is_due(); };
  // The status bar is drawn from the frame before, and must not be left behind when drawing stops.
  wants_frame_ = path_has_changed_ || std::ranges::any_of(pictures_, is_due) || (status.finished && status != status_);
  for (auto& [name, entry] : pictures_) {
    const PictureNote latest = note(name);
    wants_frame_ |= std::exchange(entry.note, latest) != latest;
  }
  status_ = status;
}

}  // namespace voxloupe
