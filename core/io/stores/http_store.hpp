#pragma once

#include "core/io/stores/store.hpp"

namespace voxloupe::io {

/// The store at an http:// or https:// address, which may be that of a zip file or of a store's metadata. The address's
/// query is sent with every request.
StorePtr http_store(std::string_view url, const std::stop_token& stop);

}  // namespace voxloupe::io
