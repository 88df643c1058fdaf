#pragma once

// The pages that slices and samples of one large texture have read. core/kernel/pages.hpp says how jobs use them.

#include "core/engine/texture_key.hpp"
#include "core/kernel/pages.hpp"
#include "core/scene/detail.hpp"
#include "core/support/clock.hpp"

namespace voxloupe {

struct PageKey {
  TextureKey texture;
  AddressModes spline;  // the edges of the spline whose coefficients the pages hold; for the texels, none
  glm::ivec3 bits;      // as PageTable has them

  bool is_spline() const { return spline != AddressModes{}; }
  bool operator==(const PageKey&) const = default;
};

/// Pages that waste little reading. `across` is the axis along which the samples lie in one plane, or -1.
PageKey page_key(const Volume& volume, const TextureKey& texture, const AddressModes& spline, int across);

/// For one thread at a time. It starts small, grows as jobs overflow it, and is then cleared whenever one does.
class PageStore {
 public:
  PageStore(Backend& backend, const PageKey& key, const Volume& volume, std::size_t most_bytes);

  const PageKey& key() const { return key_; }
  std::size_t bytes() const { return table_.capacity * slot_bytes(); }
  /// In the back end's memory. It stays where it is.
  PageTable* table() const { return reinterpret_cast<PageTable*>(header_.get()); }

  /// Call it before a job. It forgets what an interrupted job has asked for, and failures that are worth another try.
  void resume(bool keeps_failures);
  /// Learns what the latest job has asked for.
  void poll();
  bool overflowed() const { return table_.overflowed != 0; }
  bool is_wanting() const { return table_.count > table_.loaded; }
  bool is_empty() const { return table_.loaded == 0; }

  /// Reads the pages that were asked for. A failure is thrown or, if `keeps_failures`, leaves them out.
  void load(const Volume& volume, bool keeps_failures, const std::stop_token& stop);
  const Detail& failures() const { return failures_; }

  void clear();
  /// Clears it too. Returns false where it may not, or cannot, be larger.
  bool grow();

 private:
  std::size_t slot_bytes() const { return table_.page_bytes + 2 * sizeof(PageEntry) + sizeof(*table_.numbers); }
  void allocate(unsigned capacity);
  void publish();

  Backend& backend_;
  PageKey key_;
  std::size_t most_bytes_;
  PageTable table_{};  // the host's copy
  Buffer header_;
  Buffer memory_;
  Buffer damaged_memory_;
  std::vector<std::uint8_t> damaged_;
  Detail failures_;
  Clock::time_point failed_at_;
  bool interrupted_ = false;
};

}  // namespace voxloupe
