#include "core/volume/tally.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/volume/frame_walk.hpp"

namespace voxloupe {
namespace {

using Bin = Statistics::Bin;
using Values = std::span<const std::byte>;

constexpr int kMantissaBits = 10;  // a bin is 0.1% wide, and whole numbers below 2048 have one each
constexpr std::size_t kFineBins = 1024;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Bin kEmpty{kInfinity, -kInfinity, 0};

void join(Bin& bin, const Bin& other) {
  bin = {std::min(bin.low, other.low), std::max(bin.high, other.high), bin.count + other.count};
}

void join(std::vector<Bin>& bins, const std::vector<Bin>& others) {
  bins.resize(std::max(bins.size(), others.size()), kEmpty);
  for (std::size_t i = 0; i < others.size(); ++i) join(bins[i], others[i]);
}

void sort_and_prune(std::vector<Bin>& bins) {
  std::erase_if(bins, [](const Bin& bin) { return bin.count == 0; });
  std::ranges::sort(bins, {}, &Bin::low);
}

// Scans are mostly background, and adding to one counter over and over stalls, so equal neighbours are counted once.
template <class T, class Function>
void for_each_run(Values values, const Function& function) {
  const std::byte* end = values.data() + values.size() / sizeof(T) * sizeof(T);
  for (const std::byte* at = values.data(); at != end;) {
    const std::byte* first = at;
    T value;
    std::memcpy(&value, first, sizeof value);
    std::uint64_t length = 1;
    for (at += sizeof value; at != end && std::memcmp(at, first, sizeof value) == 0; at += sizeof value) ++length;
    function(value, length);
  }
}

// Values that vary little about a large mean fall into a few bins, which a second pass divides evenly.
void divide_crowded_bins(Statistics& statistics, const Volume& volume, int frame, const Progress& progress) {
  const auto is_crowded = [&](const Bin& bin) { return bin.low < bin.high && bin.count > statistics.finite / 128; };
  std::vector<Bin> crowded;
  std::ranges::copy_if(statistics.bins, std::back_inserter(crowded), is_crowded);
  if (crowded.empty()) return;

  tbb::enumerable_thread_specific<std::vector<Bin>> parts(crowded.size() * kFineBins, kEmpty);
  walk_frame(volume, frame, {progress.stop}, [&](const Box&, Values values) {
    std::vector<Bin>& fine = parts.local();
    with_type(volume.layout.type, [&](auto zero) {
      for_each_run<decltype(zero)>(values, [&](double value, std::uint64_t count) {
        const auto bin = std::ranges::lower_bound(crowded, value, {}, &Bin::high);
        if (bin == crowded.end() || !(value >= bin->low)) return;
        const auto part = std::size_t((value - bin->low) / (bin->high - bin->low) * (kFineBins - 1));
        join(fine[(bin - crowded.begin()) * kFineBins + part], {value, value, count});
      });
    });
  });
  std::vector<Bin> fine;
  for (const std::vector<Bin>& part : parts) join(fine, part);
  std::erase_if(statistics.bins, is_crowded);
  statistics.bins.insert(statistics.bins.end(), fine.begin(), fine.end());
  sort_and_prune(statistics.bins);
}

}  // namespace

Tally::Tally(ScalarType type) : type_(type), counts_(size_of(type) <= 2 ? std::size_t{1} << 8 * size_of(type) : 0) {}

template <class T>
void Tally::add_narrow(Values values) {
  std::uint64_t* counts = counts_.data();
  for_each_run<std::uint64_t>(values, [counts](std::uint64_t word, std::uint64_t count) {
    VL_UNROLL
    for (std::size_t shift = 0; shift < 64; shift += 8 * sizeof(T)) counts[T(word >> shift)] += count;
  });
  for_each_run<T>(values.last(values.size() % 8), [counts](T bits, std::uint64_t count) { counts[bits] += count; });
}

template <class T>
void Tally::add_wide(Values values) {
  double sum = 0;
  for_each_run<T>(values, [&](double value, std::uint64_t count) {
    if (!std::isfinite(value)) {
      nonfinite_ += count;
      return;
    }
    const std::uint32_t key = std::bit_cast<std::uint32_t>(float(value) + 0.0F) >> (23 - kMantissaBits);  // -0 is 0
    std::vector<Bin>& octave = octaves_[key >> kMantissaBits];
    if (octave.empty()) octave.assign(1 << kMantissaBits, kEmpty);
    join(octave[key % (1 << kMantissaBits)], {value, value, count});
    sum += value * double(std::int64_t(count));
  });
  sum_ += sum;
}

void Tally::add(Values values) {
  with_type(type_, [&]<class T>(T) {
    if constexpr (sizeof(T) == 1) {
      add_narrow<std::uint8_t>(values);
    } else if constexpr (sizeof(T) == 2) {
      add_narrow<std::uint16_t>(values);
    } else {
      add_wide<T>(values);
    }
  });
}

void Tally::merge(const Tally& other) {
  for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  for (std::size_t i = 0; i < octaves_.size(); ++i) join(octaves_[i], other.octaves_[i]);
  sum_ += other.sum_;
  nonfinite_ += other.nonfinite_;
}

Statistics Tally::of_stored_values() const {
  Statistics statistics{.nonfinite = nonfinite_};
  long double sum = sum_;
  for (std::size_t bits = 0; bits < counts_.size(); ++bits) {
    if (counts_[bits] == 0) continue;
    const double value = with_type(type_, [bits]<class T>(T) {
      if constexpr (std::is_same_v<T, Half>) {
        return double(std::bit_cast<Half>(std::uint16_t(bits)));
      } else {
        return double(T(bits));
      }
    });
    if (std::isfinite(value)) {
      statistics.bins.push_back({value, value, counts_[bits]});
      sum += static_cast<long double>(value) * counts_[bits];
    } else {
      statistics.nonfinite += counts_[bits];
    }
  }
  for (const std::vector<Bin>& octave : octaves_) {
    std::ranges::copy_if(octave, std::back_inserter(statistics.bins), [](const Bin& bin) { return bin.count > 0; });
  }
  sort_and_prune(statistics.bins);
  for (const Bin& bin : statistics.bins) statistics.finite += bin.count;
  statistics.mean = double(sum / statistics.finite);
  return statistics;
}

Statistics Tally::finish(const Volume& volume, int frame, const Progress& progress) const {
  Statistics statistics = of_stored_values();
  if (statistics.finite == 0) {
    statistics.min = statistics.max = statistics.mean = std::numeric_limits<double>::quiet_NaN();
    return statistics;
  }
  divide_crowded_bins(statistics, volume, frame, progress);

  const ValueScale& scale = volume.scale;
  for (Bin& bin : statistics.bins) {
    bin = {scale.real(bin.low), scale.real(bin.high), bin.count};
    if (scale.slope < 0) std::swap(bin.low, bin.high);
  }
  if (scale.slope < 0) std::ranges::reverse(statistics.bins);
  statistics.min = statistics.bins.front().low;
  statistics.max = statistics.bins.back().high;
  statistics.mean = scale.real(statistics.mean);
  return statistics;
}

Tally tally_frame(const Volume& volume, int frame, const Progress& progress) {
  tbb::enumerable_thread_specific<Tally> parts(volume.layout.type);
  walk_frame(volume, frame, progress, [&](const Box&, Values values) { parts.local().add(values); });
  Tally total(volume.layout.type);
  for (const Tally& part : parts) total.merge(part);
  return total;
}

}  // namespace voxloupe
