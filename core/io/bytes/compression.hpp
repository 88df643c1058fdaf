#pragma once

#include "core/io/bytes/stream.hpp"

namespace voxloupe::io {

/// The most bytes that deflate can pack into one.
constexpr double kBestDeflateRatio = 1032;

/// Whether a file starts as gzip does.
bool is_gzip(std::string_view head);

/// Inflates gzip, of one member or several, or zlib.
StreamPtr inflated(StreamPtr compressed);
StreamPtr bunzipped(StreamPtr compressed);

/// A file's bytes, inflated where they start as gzip does. For formats whose own first bytes cannot look like that.
StreamPtr open_maybe_gzipped(const Path& path);

}  // namespace voxloupe::io
