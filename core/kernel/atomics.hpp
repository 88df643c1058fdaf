#pragma once

// Words that many of a job's threads write at once. None of these orders other memory.

#include <atomic>

#include "core/support/host_device.hpp"

namespace voxloupe {

template <class Word>
VL_KERNEL Word load_shared(const Word* word) {
#ifdef __CUDA_ARCH__
  return *word;  // it may be stale, which callers allow for
#else
  return std::atomic_ref(*const_cast<Word*>(word)).load(std::memory_order_relaxed);
#endif
}

/// It leaves a word that has the value alone, since stores to one cache line take turns, on a GPU as on a CPU.
template <class Word>
VL_KERNEL void store_shared(Word* word, Word value) {
  if (load_shared(word) == value) return;
#ifdef __CUDA_ARCH__
  *word = value;
#else
  std::atomic_ref(*word).store(value, std::memory_order_relaxed);
#endif
}

/// Returns the count from before.
VL_KERNEL unsigned increment_shared(unsigned* count) {
#ifdef __CUDA_ARCH__
  return atomicAdd(count, 1U);
#else
  return std::atomic_ref(*count).fetch_add(1, std::memory_order_relaxed);
#endif
}

VL_KERNEL void add_shared(double* sum, double value) {
  if (value == 0) return;
#if !defined(__CUDA_ARCH__)
  std::atomic_ref(*sum).fetch_add(value, std::memory_order_relaxed);
#elif __CUDA_ARCH__ >= 600
  atomicAdd(sum, value);
#else
  auto* word = reinterpret_cast<unsigned long long*>(sum);
  for (unsigned long long seen = *word, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(word, assumed, __double_as_longlong(__longlong_as_double(assumed) + value));
  }
#endif
}

/// Makes a word at least `value`.
VL_KERNEL void raise_shared(unsigned long long* word, unsigned long long value) {
  unsigned long long seen = load_shared(word);
#ifdef __CUDA_ARCH__
  if (seen < value) atomicMax(word, value);
#else
  while (seen < value && !std::atomic_ref(*word).compare_exchange_weak(seen, value, std::memory_order_relaxed))
    continue;
#endif
}

/// Writes a word if it is 0, and returns what it was.
VL_KERNEL unsigned long long claim_shared(unsigned long long* word, unsigned long long value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(word, 0ULL, value);
#else
  unsigned long long before = 0;
  std::atomic_ref(*word).compare_exchange_strong(before, value, std::memory_order_relaxed);
  return before;
#endif
}

}  // namespace voxloupe
