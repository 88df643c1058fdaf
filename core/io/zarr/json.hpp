// Reading metadata in which anything may be missing or of the wrong type. `what` names a value in an Error's message.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>

namespace voxloupe::io::zarr {

using Json = nlohmann::json;

/// Also takes the bare NaN and Infinity that Python writes, as strings. Throws Error.
Json parse_json(std::string_view text);

/// Null where it has no such member, or is no object.
const Json& member(const Json& object, std::string_view name);
/// None where it is no list.
std::span<const Json> elements(const Json& list);
/// Empty where it is no string.
std::string text_of(const Json& value);
/// An empty one for each element that is no string.
std::vector<std::string> texts_of(const Json& list);
std::optional<double> number_of(const Json& value);
std::optional<std::int64_t> integer_of(const Json& value);
/// Nothing unless it is a list of `count` numbers.
std::optional<std::vector<double>> numbers_of(const Json& list, std::size_t count);
/// Throws Error unless it is a list of whole numbers that could be an array's axes.
std::vector<std::int64_t> sizes_of(const Json& list, std::string_view what);

}  // namespace voxloupe::io::zarr
