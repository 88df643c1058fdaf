// Requests and answers as CBOR, which keeps NaN and names in any encoding. A request follows its 64-bit length.
#pragma once

#include <nlohmann/json.hpp>

#include "core/io/hdf5/protocol.hpp"

namespace voxloupe::io::hdf5 {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attribute, numbers, texts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, kind, attributes, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Filter, id, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Element, type, big_endian, scalars, complex, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Array, path, shape, element, chunk, raw_chunks, filters, fill, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedArray, path, shape, type, attributes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listing, arrays, failures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, file, path, first, size, attributes)

inline std::string packed(const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

template <class Message>
Message unpacked(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

}  // namespace voxloupe::io::hdf5
