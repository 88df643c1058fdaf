#pragma once

#include <fmt/core.h>

#include <utility>

#include "voxloupe/types.hpp"

namespace voxloupe {

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Thrown by long work that was asked to stop. It is not a failure, and needs no message.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> sentence, Args&&... args) {
  throw Error(fmt::format(sentence, std::forward<Args>(args)...));
}

}  // namespace voxloupe
