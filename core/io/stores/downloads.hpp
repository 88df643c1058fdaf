// The process's HTTP requests. One thread runs many at once, however few cores there are, and tries failed ones again.
#pragma once

#include "core/io/stores/transfer.hpp"

namespace voxloupe::io {

/// Waits for the reply, ahead of all that was only prefetched. Equal requests share one. Redirects are followed within
/// the same origin. Throws Error where no reply comes, and Cancelled on a stop or after abandon_downloads.
HttpReply download(const HttpRequest& request, const std::stop_token& stop);

/// Starts a request that `download` will soon be asked for, unless too many wait. `then` may be empty; it is called
/// with the reply on the downloading thread, or at once, and must not wait.
void prefetch_download(const HttpRequest& request, std::function<void(const HttpReply&)> then);

/// Ends the prefetches whose addresses start so, and lets go of their replies.
void drop_prefetches(const std::string& url_start);

}  // namespace voxloupe::io
