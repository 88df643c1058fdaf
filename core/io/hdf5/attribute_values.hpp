#pragma once

#include <optional>

#include "core/io/hdf5/protocol.hpp"

namespace voxloupe::io::hdf5 {

/// None where the attribute is missing.
std::vector<std::string> texts_of(const Attributes& attributes, const std::string& name);
/// A text attribute without its padding; empty where there is none. Imaris writes text as an array of letters.
std::string text_of(const Attributes& attributes, const std::string& name);
/// An attribute's numbers, which may be written as text. None where it is missing, or holds anything else.
std::vector<double> numbers_of(const Attributes& attributes, const std::string& name);
/// Throws Error where the attribute is there, and is not `count` numbers.
std::optional<std::vector<double>> numbers_of(const Attributes& attributes, const std::string& name, std::size_t count);
double number_or(const Attributes& attributes, const std::string& name, double fallback);

}  // namespace voxloupe::io::hdf5
