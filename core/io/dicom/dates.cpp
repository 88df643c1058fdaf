#include "core/io/dicom/dates.hpp"

#include <chrono>

#include "core/io/bytes/text.hpp"

namespace voxloupe::io::dicom {
namespace {

// YYYYMMDD, or YYYY.MM.DD in old files.
double start_of_day(std::string_view date) {
  std::string digits(date);
  std::erase(digits, '.');
  const std::int64_t number = digits.size() == 8 ? to_integer(digits).value_or(0) : 0;
  using namespace std::chrono;
  const year_month_day stated = year(int(number / 10000)) / int(number / 100 % 100) / int(number % 100);
  return number > 0 && stated.ok() ? double((sys_days(stated) - sys_days(year(-1) / 1 / 1)).count()) * kDay : 0;
}

// HH, HHMM or HHMMSS.FFFFFF, with colons in old files.
std::optional<double> time_of_day(std::string_view time) {
  std::string digits(time);
  std::erase(digits, ':');
  if (digits.size() == 2 || digits.size() == 4) digits.resize(6, '0');
  if (digits.size() < 6 || digits.find_first_not_of("0123456789.") != std::string::npos) return std::nullopt;
  const auto hours = to_integer(digits.substr(0, 2));
  const auto minutes = to_integer(digits.substr(2, 2));
  const auto seconds = to_real(digits.substr(4));
  if (!hours || !minutes || !seconds || *hours > 23 || *minutes > 59 || *seconds >= 61) return std::nullopt;
  return double(*hours * 3600 + *minutes * 60) + *seconds;
}

}  // namespace

std::optional<double> date_time(std::string_view text) {
  text = text.substr(0, text.find_first_of("+-"));
  const auto time = text.size() > 8 ? time_of_day(text.substr(8)) : std::nullopt;
  return time ? std::optional(start_of_day(text.substr(0, 8)) + *time) : std::nullopt;
}

std::optional<double> moment_of(const Attributes& attributes, const std::string& name) {
  if (const auto both = date_time(attributes.text(name + "DateTime"))) return both;
  const auto time = time_of_day(attributes.text(name + "Time"));
  return time ? std::optional(start_of_day(attributes.text(name + "Date")) + *time) : std::nullopt;
}

}  // namespace voxloupe::io::dicom
