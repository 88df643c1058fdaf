#pragma once

#include <exception>
#include <new>
#include <string_view>
#include <system_error>

namespace voxloupe {

/// What to tell the user. The libraries' own words for a lack of memory are no sentences.
inline const char* sentence_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "there is not enough memory";
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  // The first is how std::thread fails, and the second how TBB does.
  const bool no_thread = (system != nullptr && system->code() == std::errc::resource_unavailable_try_again) ||
                         std::string_view(error.what()).starts_with("pthread_create");
  return no_thread ? "there is not enough memory for another thread, or there are too many" : error.what();
}

}  // namespace voxloupe
