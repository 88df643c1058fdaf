// stb_image reads this format too, but never returns from a file that is cut short.
#include "core/io/radiance.hpp"

#include <cmath>
#include <glm/gtc/type_precision.hpp>
#include <sstream>

#include "core/io/bytes/file.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {
namespace {

/// Three mantissas and the exponent that they share.
using Rgbe = glm::u8vec4;

std::uint8_t next_byte(std::istream& in) {
  const int byte = in.get();
  if (byte < 0) fail("the file is cut short");
  return std::uint8_t(byte);
}

Rgbe next_rgbe(std::istream& in) { return {next_byte(in), next_byte(in), next_byte(in), next_byte(in)}; }

/// A row is plain or, after a mark with its length, has each of the four parts in runs.
std::vector<Rgbe> read_row(std::istream& in, int width) {
  std::vector<Rgbe> row(width, next_rgbe(in));
  if (width < 8 || row[0] != Rgbe(2, 2, width >> 8, width & 255)) {
    for (int x = 1; x < width; ++x) row[x] = next_rgbe(in);
    return row;
  }
  for (int part = 0; part < 4; ++part) {
    for (int x = 0; x < width;) {
      const int code = next_byte(in);
      const int end = x + (code > 128 ? code - 128 : code);
      if (end == x || end > width) fail("a row is damaged");
      if (code > 128) row[x++][part] = next_byte(in);
      for (; x < end; ++x) row[x][part] = code > 128 ? row[x - 1][part] : next_byte(in);
    }
  }
  return row;
}

RadianceImage read_picture(const File& file) {
  constexpr int kLongestSide = 32767;
  if (file.head(2) != "#?") fail("it is not a Radiance .hdr picture");
  std::istringstream in(file.head(file.size()));
  for (std::string line; std::getline(in, line) && !line.empty();) {
    if (line.starts_with("FORMAT=") && line.find("rgbe") == std::string::npos) fail("its colours are not RGB");
  }
  RadianceImage image{};
  std::string down;
  std::string across;
  in >> down >> image.size.y >> across >> image.size.x;
  if (!in || down != "-Y" || across != "+X") fail("its size is not given as -Y HEIGHT +X WIDTH");
  if (image.size != glm::clamp(image.size, 1, kLongestSide)) fail("its sides must be from 1 to {}", kLongestSide);
  in.ignore(kLongestSide, '\n');
  for (int y = 0; y < image.size.y; ++y) {
    for (const Rgbe pixel : read_row(in, image.size.x))
      image.pixels.push_back(glm::vec3(pixel) * std::ldexp(1.0F, std::min(pixel.w - 136, 40)));
  }
  return image;
}

}  // namespace

RadianceImage read_radiance(const std::filesystem::path& path) {
  return naming(path, [&] { return read_picture(File(path)); });
}

}  // namespace voxloupe::io
