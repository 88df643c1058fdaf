#include "core/engine/brick_atlas.hpp"

#include <bit>

#include "core/kernel/march/one_lane.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kRequestBytes = BrickTable::kRequests * sizeof(BrickKey);
constexpr std::size_t kBricksPerSlot = 16;  // at most, with the constant ones

}  // namespace

void BrickQueue::want(const std::vector<BrickKey>& keys, bool replaces, glm::dvec3 eye) {
  const std::scoped_lock lock(mutex_);
  if (replaces) wanted_.clear();
  wanted_.insert(wanted_.end(), keys.begin(), keys.end());
  eye_ = eye;
}

bool BrickQueue::load_batch(const BrickSource& source, const std::stop_token& stop) {
  constexpr std::size_t kMostLoadedBytes = 128 << 20;
  constexpr std::size_t kPrefetchedBricks = 256;
  std::unique_lock lock(mutex_);
  const AtlasLayout& layout = source.layout();
  if (loaded_.size() > std::min<std::size_t>(kMostLoadedBytes / layout.slot.frame_bytes(), layout.slot_count() / 16))
    return false;
  std::vector<BrickKey> soon = wanted_;
  std::erase_if(soon, [&](BrickKey key) { return under_way_.contains(key) || given_up_.contains(key); });
  if (soon.empty()) return false;
  source.sort(soon, eye_);
  const std::size_t count = source.batch_size(soon);
  soon.resize(std::min(count + kPrefetchedBricks, soon.size()));
  const std::span batch(soon.data(), count);
  under_way_.insert(batch.begin(), batch.end());
  lock.unlock();

  std::vector<LoadedBrick> bricks;
  try {
    source.prefetch(soon);
    bricks = source.read(batch, true, stop);
  } catch (const std::exception&) {
    lock.lock();
    for (const BrickKey key : batch) under_way_.erase(key);
    throw;
  }
  lock.lock();
  for (LoadedBrick& brick : bricks) {
    if (brick.failure.empty()) {
      failures_.erase(brick.key);
      loaded_.push_back(std::move(brick));
    } else {
      under_way_.erase(brick.key);
      failures_[brick.key] = brick.failure;
      given_up_.insert(brick.key);
    }
  }
  return true;
}

std::optional<LoadedBrick> BrickQueue::take() {
  const std::scoped_lock lock(mutex_);
  if (loaded_.empty()) return std::nullopt;
  LoadedBrick brick = std::move(loaded_.front());
  loaded_.pop_front();
  under_way_.erase(brick.key);
  std::erase(wanted_, brick.key);
  return brick;
}

void BrickQueue::clear() {
  const std::scoped_lock lock(mutex_);
  for (const LoadedBrick& brick : loaded_) under_way_.erase(brick.key);
  loaded_.clear();
  wanted_.clear();
}

std::string BrickQueue::failure_of(BrickKey key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = failures_.find(key);
  return found == failures_.end() ? "" : found->second;
}

void BrickQueue::retry_failures() {
  const std::scoped_lock lock(mutex_);
  given_up_.clear();
}

BrickAtlas::BrickAtlas(Backend& backend, const AtlasLayout& layout, bool with_spline, int pinned_level)
    : backend_(backend), layout_(layout), pinned_level_(pinned_level), texture_(std::make_shared<PreparedTexture>()) {
  VoxelLayout whole{layout.slot.dims * layout.counts, layout.slot.type, layout.slot.channels};
  texture_->texture = texels_ = backend.create_texture(whole);
  whole.type = ScalarType::F32;
  if (with_spline) spline_ = backend.create_texture(whole);
  texture_->slots = AtlasSlots{layout.slot.dims, layout.macrocell_edge};
  table_ = backend.allocate(sizeof(BrickTable) + layout.slot_count() + 1);
  requests_ = backend.allocate(kRequestBytes);
  backend.finish();
}

int BrickAtlas::free_slot(int frames) {
  if (std::ssize(slots_) < layout_.slot_count()) {
    slots_.emplace_back();
    return int(slots_.size()) - 1;
  }
  const auto age = [&](const Slot& slot) {
    return slot.key == kNoBrick || brick_level(slot.key) == pinned_level_ ? 0 : frame_ - slot.frame;
  };
  const auto oldest = std::ranges::max_element(slots_, {}, age);
  if (age(*oldest) < std::uint64_t(frames)) return -1;
  slots_of_.erase(oldest->key);
  return int(oldest - slots_.begin());
}

void BrickAtlas::write(int slot, const LoadedBrick& brick) {
  const glm::ivec3 size = layout_.slot.dims;
  const glm::ivec3 corner = layout_.place_of_slot(slot) * size;
  texels_->write({corner, corner + size}, packed(brick.texels.data(), size, layout_.slot.voxel_bytes()));
  if (spline_)
    spline_->write({corner, corner + size}, packed(brick.coefficients.data(), size, spline_->layout().voxel_bytes()));
  std::vector<AtlasSlots::Filled>& filled = texture_->slots->filled;
  filled.resize(slots_.size());
  filled[slot] = {corner, ++texture_->version};
}

bool BrickAtlas::insert(const LoadedBrick& brick, int frames) {
  if (has(brick.key)) return true;
  entries_.reset();
  if (slots_of_.size() > kBricksPerSlot * layout_.slot_count() + BrickTable::kRequests) {
    std::erase_if(slots_of_, [&](const auto& entry) {
      return slots_[entry.second].key == kNoBrick && brick_level(entry.first) != pinned_level_;
    });
  }
  // Bricks of one value, such as those of empty space, share a slot.
  const std::vector texel(brick.texels.begin(), brick.texels.begin() + std::ptrdiff_t(layout_.slot.voxel_bytes()));
  if (const auto shared = constant_slots_.find(texel); brick.is_constant && shared != constant_slots_.end()) {
    slots_of_[brick.key] = shared->second;
    return true;
  }
  const int slot = free_slot(frames);
  if (slot < 0) return false;
  const bool shares = brick.is_constant && std::ssize(constant_slots_) < layout_.slot_count() / 16;
  write(slot, brick);
  if (shares) constant_slots_[texel] = slot;
  slots_[slot] = {shares ? kNoBrick : brick.key, frame_};
  slots_of_[brick.key] = slot;
  return true;
}

void BrickAtlas::upload_entries() {
  std::vector<BrickEntry> entries(std::bit_ceil(3 * slots_of_.size() + 1));
  entry_mask_ = int(entries.size()) - 1;
  for (const auto& [key, slot] : slots_of_) {
    const glm::ivec3 brick = brick_place(key);
    int place = one_lane::brick_hash(brick.x, brick.y, brick.z, brick_level(key));
    while (entries[place & entry_mask_].key != kNoBrick) ++place;
    const glm::ivec3 at = layout_.place_of_slot(slot);
    entries[place & entry_mask_] = {key, at.x | at.y << 8 | at.z << 16};
  }
  entries_ = backend_.allocate(entries.size() * sizeof(BrickEntry));
  backend_.copy(entries_.get(), entries.data(), entries.size() * sizeof(BrickEntry));
}

const BrickTable* BrickAtlas::publish(BrickTable table) {
  if (!entries_) upload_entries();
  if (!std::exchange(requests_are_clear_, false)) backend_.fill(requests_.get(), 0xff, kRequestBytes);
  table.entry_mask = entry_mask_;
  table.entries = reinterpret_cast<const BrickEntry*>(entries_.get());
  table.used = reinterpret_cast<std::uint8_t*>(table_.get() + sizeof table);
  table.requests = reinterpret_cast<BrickKey*>(requests_.get());
  std::vector<std::byte> bytes(sizeof table + layout_.slot_count() + 1);
  std::memcpy(bytes.data(), &table, sizeof table);
  backend_.copy(table_.get(), bytes.data(), bytes.size());
  return reinterpret_cast<const BrickTable*>(table_.get());
}

BrickAtlas::Feedback BrickAtlas::collect() {
  std::vector<std::uint8_t> used(layout_.slot_count() + 1);
  backend_.copy(used.data(), table_.get() + sizeof(BrickTable), used.size());
  Feedback feedback;
  unsigned levels = 0;
  for (int i = 0; i < std::ssize(slots_); ++i) {
    if (used[i] == 0) continue;
    slots_[i].frame = frame_;
    if (slots_[i].key != kNoBrick) levels |= 1U << brick_level(slots_[i].key);
  }
  for (; levels != 0; levels &= levels - 1) feedback.levels.insert(std::countr_zero(levels));
  requests_are_clear_ = used.back() == 0;
  if (requests_are_clear_) return feedback;
  feedback.requests.resize(BrickTable::kRequests);
  backend_.copy(feedback.requests.data(), requests_.get(), kRequestBytes);
  std::erase(feedback.requests, kNoBrick);
  return feedback;
}

int BrickAtlas::used_slots() const { return int(std::ranges::count(slots_, frame_, &Slot::frame)); }

}  // namespace voxloupe
