#include "core/engine/brick_atlas.hpp"

#include <bit>

#include "core/engine/frame_resources.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kRequestBytes = BrickTable::kRequests * sizeof(BrickKey);
constexpr std::size_t kBricksPerSlot = 8;  // at most, with the constant ones
static_assert(kBricksPerSlot * kMostSlots + 2 * BrickTable::kRequests <= kMostBricks);

}  // namespace

BrickAtlas::BrickAtlas(Backend& backend, const AtlasLayout& layout, bool with_spline, int pinned_level)
    : backend_(backend), layout_(layout), pinned_level_(pinned_level), texture_(std::make_shared<PreparedTexture>()) {
  VoxelLayout whole{layout.slot.dims * layout.counts, layout.slot.type, layout.slot.channels};
  texture_->texture = texels_ = backend.create_texture(whole);
  whole.type = ScalarType::F32;
  if (with_spline) spline_ = backend.create_texture(whole);
  texture_->slots = AtlasSlots{layout.slot.dims, layout.macrocell_edge};
  requests_ = backend.allocate(kRequestBytes);
  backend.finish();
}

void BrickAtlas::next_frame() {
  AtlasSlots& slots = *texture_->slots;
  std::vector<Box> in_use;
  std::array<int, kMostLevels> of_level{};
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].frame != frame_ || slots_[i].key == kNoBrick) continue;
    const AtlasSlots::Filled& slot = slots.filled[i];
    in_use.push_back({slot.corner, slot.corner + slot.inside});
    ++of_level[brick_level(slots_[i].key)];
  }
  ++frame_;
  if (in_use.empty()) return;
  slots.use = {int(std::ranges::max_element(of_level) - of_level.begin()), int(std::bit_width(in_use.size())) / 2,
               requests_are_clear_};
  slots.in_use = std::move(in_use);
}

std::vector<int> BrickAtlas::vacate(std::size_t count, int frames) {
  std::vector<int> taken;
  while (taken.size() < count && !vacant_.empty()) taken.push_back(vacant_.extract(vacant_.begin()).value());
  while (taken.size() < count && std::ssize(slots_) < layout_.slot_count()) {
    taken.push_back(int(slots_.size()));
    slots_.emplace_back();
  }
  std::vector<std::pair<std::uint64_t, int>> old;
  for (int i = 0; taken.size() < count && i < std::ssize(slots_); ++i) {
    const auto [key, frame] = slots_[i];
    if (key != kNoBrick && brick_level(key) != pinned_level_ && frame + frames <= frame_) old.emplace_back(frame, i);
  }
  std::ranges::sort(old);
  old.resize(std::min(old.size(), count - taken.size()));
  for (const auto& [frame, slot] : old) {
    slots_of_.erase(std::exchange(slots_[slot].key, kNoBrick));
    texture_->slots->filled[slot].version = 0;
    published_.reset();
    taken.push_back(slot);
  }
  return taken;
}

void BrickAtlas::write(int slot, const LoadedBrick& brick) {
  const glm::ivec3 corner = layout_.place_of_slot(slot) * layout_.slot.dims;
  const std::shared_lock lock(texture_->writing);
  texels_->write_aside({corner, corner + layout_.slot.dims}, brick.texels.data());
  if (spline_) spline_->write_aside({corner, corner + layout_.slot.dims}, brick.coefficients.data());
}

// Bricks of one value, such as those of empty space, share a slot.
void BrickAtlas::admit(const Arrival& arrival) {
  published_.reset();
  const auto shared = constant_slots_.find(arrival.texel);
  if (shared != constant_slots_.end()) slots_of_.emplace(arrival.key, shared->second);
  if (!slots_of_.emplace(arrival.key, arrival.slot).second) return;
  const bool shares = !arrival.texel.empty() && std::ssize(constant_slots_) < layout_.slot_count() / 16;
  if (shares) constant_slots_[arrival.texel] = arrival.slot;
  vacant_.erase(arrival.slot);
  slots_[arrival.slot] = {shares ? kNoBrick : arrival.key, frame_};
  std::vector<AtlasSlots::Filled>& filled = texture_->slots->filled;
  filled.resize(std::max<std::size_t>(filled.size(), arrival.slot + 1));
  filled[arrival.slot] = {layout_.place_of_slot(arrival.slot) * layout_.slot.dims, arrival.inside, ++texture_->version};
}

BrickQueue::Outcomes BrickAtlas::load(const BrickSource& source, std::span<const BrickKey> keys, int frames,
                                      bool keeps_failures, std::mutex& bricks_mutex, const std::stop_token& stop) {
  std::unique_lock lock(bricks_mutex);
  const std::vector<int> slots = vacate(keys.size(), frames);
  const auto constants = constant_slots_;
  lock.unlock();

  std::atomic<std::size_t> written = 0;
  std::mutex arriving;
  std::vector<Arrival> arrivals;
  BrickQueue::Outcomes outcomes;
  const auto take = [&](const LoadedBrick& brick) {
    Arrival arrival{brick.key, -1, brick.inside};
    if (brick.is_constant) arrival.texel.assign(brick.texels.data(), brick.texels.data() + layout_.slot.voxel_bytes());
    if (brick.failure.empty() && !constants.contains(arrival.texel)) write(arrival.slot = slots[written++], brick);
    const std::scoped_lock own(arriving);
    outcomes[brick.key] = brick.failure;
    if (brick.failure.empty()) arrivals.push_back(std::move(arrival));
  };
  const auto end = [&] {
    lock.lock();
    vacant_.insert(slots.begin(), slots.end());
    if (slots_of_.size() > kBricksPerSlot * layout_.slot_count() + BrickTable::kRequests) {
      std::erase_if(slots_of_, [&](const auto& entry) {
        return slots_[entry.second].key == kNoBrick && brick_level(entry.first) != pinned_level_;
      });
      published_.reset();
    }
    for (const Arrival& arrival : arrivals) admit(arrival);
  };
  try {
    source.read(keys.first(slots.size()), keeps_failures, stop, take);
  } catch (const std::exception&) {
    end();
    throw;
  }
  end();
  return outcomes;
}

BrickAtlas::Published BrickAtlas::upload_entries() const {
  std::vector<BrickEntry> entries(std::bit_ceil(3 * slots_of_.size() + 1));
  const int mask = int(entries.size()) - 1;
  Published made{.entry_count = int(entries.size())};
  for (const auto& [key, slot] : slots_of_) {
    const glm::ivec3 brick = brick_place(key);
    int place = one_lane::brick_hash(brick.x, brick.y, brick.z, brick_level(key));
    while (entries[place & mask].key != kNoBrick) ++place;
    const glm::ivec3 at = layout_.place_of_slot(slot);
    entries[place & mask] = {key, at.x | at.y << 8 | at.z << 16, int(made.slots.size())};
    made.slots.push_back(slot);
  }
  made.entries = backend_.allocate(entries.size() * sizeof(BrickEntry));
  backend_.copy(made.entries.get(), entries.data(), entries.size() * sizeof(BrickEntry));
  made.table = backend_.allocate(sizeof(BrickTable) + 6 * slots_of_.size() * sizeof(BrickLink));
  return made;
}

const BrickTable* BrickAtlas::publish(BrickTable table, std::uint8_t* flags) {
  const bool is_new = !published_;
  if (is_new) published_ = upload_entries();
  if (!std::exchange(requests_are_clear_, false)) backend_.fill(requests_.get(), 0xff, kRequestBytes);
  table.entry_mask = published_->entry_count - 1;
  table.entries = contents<BrickEntry>(published_->entries);
  table.used = flags;
  table.has_requests = table.used + published_->slots.size();
  table.requests = contents<BrickKey>(requests_);
  auto* reachable = contents<BrickTable>(published_->table);
  backend_.run({BrickTableJob{{flag_count(), 1, 1}, reachable, table}});
  if (is_new) {
    backend_.run(
        {BrickLinkJob{{published_->entry_count, 1, 1}, reachable, reinterpret_cast<BrickLink*>(reachable + 1)}});
  }
  return reachable;
}

BrickAtlas::Feedback BrickAtlas::collect(const std::uint8_t* flags) {
  Feedback feedback;
  unsigned levels = 0;
  for (std::size_t i = 0; i < published_->slots.size(); ++i) {
    if (flags[i] == 0) continue;
    Slot& slot = slots_[published_->slots[i]];
    slot.frame = frame_;
    if (slot.key != kNoBrick) levels |= 1U << brick_level(slot.key);
  }
  for (; levels != 0; levels &= levels - 1) feedback.levels.insert(std::countr_zero(levels));
  requests_are_clear_ = flags[published_->slots.size()] == 0;
  if (requests_are_clear_) return feedback;
  feedback.requests.resize(BrickTable::kRequests);
  backend_.copy(feedback.requests.data(), requests_.get(), kRequestBytes);
  std::erase(feedback.requests, kNoBrick);
  return feedback;
}

int BrickAtlas::used_slots() const { return int(std::ranges::count(slots_, frame_, &Slot::frame)); }

}  // namespace voxloupe
