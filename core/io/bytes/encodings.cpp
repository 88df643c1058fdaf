#include "core/io/bytes/encodings.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

template <class T>
std::optional<T> to_scalar(std::string_view word) {
  if constexpr (std::is_integral_v<T>) {
    T whole{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), whole);
    if (error == std::errc() && end == word.data() + word.size()) return whole;
    // "12.0" and "1e3" are whole too, but "1,000" could be either of two numbers.
    const auto value = word.find(',') == std::string_view::npos ? to_real(word) : std::nullopt;
    if (!value || *value != std::floor(*value)) return std::nullopt;
    if (*value < std::numeric_limits<T>::min() || *value >= double(std::numeric_limits<T>::max()) + 1) return {};
    return T(*value);
  } else {
    const std::optional<double> value = to_real(word);
    return value ? std::optional(T(*value)) : std::nullopt;
  }
}

class AsciiStream final : public Stream {
 public:
  AsciiStream(std::shared_ptr<TextStream> text, ScalarType type) : text_(std::move(text)), type_(type) {}

  double most() const override { return (text_->most() + 1) / 2 * double(size_of(type_)); }

  std::size_t read_some(std::span<std::byte> out) override {
    return with_type(type_, [&]<class T>(T) {
      std::size_t done = 0;
      while (done + sizeof(T) <= out.size()) {
        const std::string word = text_->word();
        if (word.empty()) break;
        const std::string_view number = trim(without_bom(word), ",;");
        if (number.empty()) continue;
        const std::optional<T> value = to_scalar<T>(number);
        if (!value) fail("the voxel value {} is not a number of type {}", quote(word), name_of(type_));
        std::memcpy(&out[done], &*value, sizeof(T));
        done += sizeof(T);
      }
      return done;
    });
  }

 private:
  std::shared_ptr<TextStream> text_;
  ScalarType type_;
};

/// Text whose characters each stand for a few bits.
class DigitStream final : public Stream {
 public:
  DigitStream(std::shared_ptr<TextStream> text, int digit_bits, std::initializer_list<std::string_view> alphabets)
      : text_(std::move(text)), digit_bits_(digit_bits) {
    digits_.fill(kInvalid);
    for (const unsigned char c : kSpace) digits_[c] = kIgnored;
    for (const std::string_view alphabet : alphabets) {
      for (std::size_t i = 0; i < alphabet.size(); ++i) digits_[static_cast<unsigned char>(alphabet[i])] = int(i);
    }
  }

  double most() const override { return (text_->most() * digit_bits_ + held_) / 8; }

  std::size_t read_some(std::span<std::byte> out) override {
    std::size_t done = 0;
    while (done < out.size()) {
      const int c = text_->get();
      if (c == TextStream::kEnd) break;
      if (c == '=') {
        held_ = 0;
      } else if (digits_[c] == kInvalid) {
        fail("the encoded voxel data are damaged or end early, at {}", quote(std::string(1, char(c))));
      } else if (digits_[c] != kIgnored) {
        bits_ = bits_ << digit_bits_ | digits_[c];
        held_ += digit_bits_;
      }
      if (held_ >= 8) out[done++] = std::byte(bits_ >> (held_ -= 8));
    }
    return done;
  }

 private:
  static constexpr int kInvalid = -1;
  static constexpr int kIgnored = -2;

  std::shared_ptr<TextStream> text_;
  int digit_bits_;
  std::array<int, 256> digits_;
  std::uint32_t bits_ = 0;
  int held_ = 0;
};

}  // namespace

StreamPtr from_ascii(std::shared_ptr<TextStream> text, ScalarType type) {
  return std::make_shared<AsciiStream>(std::move(text), type);
}

StreamPtr from_hex(std::shared_ptr<TextStream> text) {
  const std::initializer_list<std::string_view> alphabets = {"0123456789abcdef", "0123456789ABCDEF"};
  return std::make_shared<DigitStream>(std::move(text), 4, alphabets);
}

StreamPtr from_base64(std::shared_ptr<TextStream> text) {
  const std::initializer_list<std::string_view> alphabets = {
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"};
  return std::make_shared<DigitStream>(std::move(text), 6, alphabets);
}

}  // namespace voxloupe::io
