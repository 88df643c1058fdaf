#pragma once

#include <array>
#include <span>

#include "core/volume/statistics.hpp"

namespace voxloupe {

/// Counts stored values as they come, in any order. One thread uses one Tally at a time.
class Tally {
 public:
  explicit Tally(ScalarType type);

  /// `values` are whole scalars in native byte order.
  void add(std::span<const std::byte> values);
  void merge(const Tally& other);

  /// The statistics of `frame`, all of whose values have been added. Reads it again if they crowd into a few bins.
  Statistics finish(const Volume& volume, int frame, const Progress& progress) const;

 private:
  template <class T>
  void add_narrow(std::span<const std::byte> values);
  template <class T>
  void add_wide(std::span<const std::byte> values);
  Statistics of_stored_values() const;

  ScalarType type_;
  std::vector<std::uint64_t> counts_;  // 8- and 16-bit types: one for each bit pattern
  // Wider types: a table for each sign and exponent of a float that occurs, indexed by the mantissa's first bits.
  std::array<std::vector<Statistics::Bin>, 512> octaves_;
  long double sum_ = 0;
  std::uint64_t nonfinite_ = 0;
};

/// Hands one frame to a Tally on each core, and returns their sum.
Tally tally_frame(const Volume& volume, int frame, const Progress& progress);

}  // namespace voxloupe
