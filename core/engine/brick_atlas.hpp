#pragma once

#include <unordered_map>

#include "core/engine/atlas_layout.hpp"
#include "core/engine/brick_queue.hpp"
#include "core/engine/prepared.hpp"

namespace voxloupe {

/// The texture that holds a volume's bricks, and the page table that finds them. When it is full, the brick that rays
/// have used longest ago gives way. All but `queue` and `load` is for the thread that holds Residency::bricks_mutex.
class BrickAtlas {
 public:
  BrickAtlas(Backend& backend, const AtlasLayout& layout, bool with_spline, int pinned_level);

  const std::shared_ptr<PreparedTexture>& texture() const { return texture_; }
  const std::shared_ptr<Texture>& spline() const { return spline_; }

  /// Begins a new frame. Bricks are stamped with the frame in which they came in, or were last used.
  void next_frame();
  /// Reads the first of `keys`: as many as there are slots that hold no brick of the latest `frames` frames. It locks
  /// `bricks_mutex` only before and after that, so that frames go on. A failure is thrown unless it `keeps_failures`.
  BrickQueue::Outcomes load(const BrickSource& source, std::span<const BrickKey> keys, int frames, bool keeps_failures,
                            std::mutex& bricks_mutex, const std::stop_token& stop);

  /// Rays set a flag for each brick that they use, and a last one if they have requests.
  std::size_t flag_count() const { return slots_of_.size() + 1; }
  /// Completes a table for the kernels of one launch or several, and returns where they find it. It clears their
  /// `flags`, which are on the back end.
  const BrickTable* publish(BrickTable table, std::uint8_t* flags);

  struct Feedback {
    std::vector<BrickKey> requests;
    std::set<int> levels;  // that were drawn
  };
  /// Stamps the bricks that the kernels have used, from a copy of their flags.
  Feedback collect(const std::uint8_t* flags);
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
    BrickKey key = kNoBrick;  // kNoBrick where it is vacant, being written, or shared by constant bricks
    std::uint64_t frame = 0;
  };

  /// What kernels see of `slots_of_`.
  struct Published {
    std::vector<int> slots;  // by the bricks' numbers
    int entry_count;
    Buffer entries;
    Buffer table;  // with the links
  };

  /// A brick that has been read.
  struct Arrival {
    BrickKey key;
    int slot;                      // to which it has been written; -1 if a shared one has its texels
    glm::ivec3 inside;             // as in LoadedBrick
    std::vector<std::byte> texel;  // of a constant brick
  };

  std::vector<int> vacate(std::size_t count, int frames);
  void write(int slot, const LoadedBrick& brick);
  void admit(const Arrival& arrival);
  Published upload_entries() const;

  Backend& backend_;
  AtlasLayout layout_;
  int pinned_level_;
  std::shared_ptr<Texture> texels_;
  std::shared_ptr<Texture> spline_;
  std::shared_ptr<PreparedTexture> texture_;

  std::vector<Slot> slots_;  // that have ever been taken
  std::set<int> vacant_;     // among those
  std::unordered_map<BrickKey, int> slots_of_;
  std::map<std::vector<std::byte>, int> constant_slots_;  // by their one texel
  std::uint64_t frame_ = 1;

  Buffer requests_;
  bool requests_are_clear_ = false;

  std::optional<Published> published_;  // none when out of date
};

}  // namespace voxloupe
