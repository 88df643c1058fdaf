#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "core/engine/brick_source.hpp"
#include "core/engine/prepared.hpp"

namespace voxloupe {

/// The bricks that previews have asked for, on their way from the loader's thread to the next frame's.
class BrickQueue {
 public:
  /// Replaces what is wanted, or adds to it. `eye` orders it, as for BrickSource::sort.
  void want(const std::vector<BrickKey>& keys, bool replaces, glm::dvec3 eye);
  /// Reads a batch. Returns false where there is none to read, or no room to keep it.
  bool load_batch(const BrickSource& source, const std::stop_token& stop);
  std::optional<LoadedBrick> take();
  /// Forgets what is wanted and what is loaded.
  void clear();

  /// Why a brick could not be read; empty if it has not failed.
  std::string failure_of(BrickKey key) const;
  /// They are wanted again, and count as failed until they have been read.
  void retry_failures();

 private:
  mutable std::mutex mutex_;
  std::vector<BrickKey> wanted_;
  glm::dvec3 eye_{0};
  std::set<BrickKey> under_way_;  // being read, or in `loaded_`
  std::deque<LoadedBrick> loaded_;
  std::map<BrickKey, std::string> failures_;
  std::set<BrickKey> given_up_;  // those of them that wait for retry_failures
};

/// The texture that holds a volume's bricks, and the page table that finds them. When it is full, the brick that rays
/// have used longest ago gives way. All but `queue` is for the thread that holds Residency::bricks_mutex.
class BrickAtlas {
 public:
  BrickAtlas(Backend& backend, const AtlasLayout& layout, bool with_spline, int pinned_level);

  const std::shared_ptr<PreparedTexture>& texture() const { return texture_; }
  const std::shared_ptr<Texture>& spline() const { return spline_; }
  bool has(BrickKey key) const { return slots_of_.contains(key); }

  /// Begins a new frame. Bricks are stamped with the frame in which they came in, or were last used.
  void next_frame() { ++frame_; }
  /// Returns false where all slots hold bricks of the latest `frames` frames.
  bool insert(const LoadedBrick& brick, int frames);

  /// Completes a table for the kernels of one launch or several, and returns where they find it.
  const BrickTable* publish(BrickTable table);

  struct Feedback {
    std::vector<BrickKey> requests;
    std::set<int> levels;  // that were drawn
  };
  /// Waits for the kernels, and stamps the bricks that they used.
  Feedback collect();
  /// The slots of this frame.
  int used_slots() const;

  BrickQueue queue;

  // How previews share the slots among their rays.
  double coarsening = 1;  // of their pixels' size
  int settled_slots = 0;  // that they used when they had last been coarsened; 0 until that is known
  glm::dvec3 last_eye{0};
  std::atomic<bool> has_been_shown = false;

 private:
  struct Slot {
    BrickKey key = kNoBrick;  // of a slot that constant bricks share, kNoBrick
    std::uint64_t frame = 0;
  };

  /// Returns -1 where there is none.
  int free_slot(int frames);
  void write(int slot, const LoadedBrick& brick);
  void upload_entries();

  Backend& backend_;
  AtlasLayout layout_;
  int pinned_level_;
  std::shared_ptr<Texture> texels_;
  std::shared_ptr<Texture> spline_;
  std::shared_ptr<PreparedTexture> texture_;

  std::vector<Slot> slots_;  // that have been filled
  std::unordered_map<BrickKey, int> slots_of_;
  std::map<std::vector<std::byte>, int> constant_slots_;  // by their one texel
  std::uint64_t frame_ = 1;

  Buffer table_;  // and after it, the flags of used slots
  Buffer requests_;
  bool requests_are_clear_ = false;
  Buffer entries_;  // null when out of date
  int entry_mask_ = 0;
};

}  // namespace voxloupe
