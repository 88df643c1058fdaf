#include "core/io/dicom/suv.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/dates.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr double kHour = 3600;

[[noreturn]] void fail_for_lack(std::string_view name) {
  fail("SUV cannot be worked out: the header has no usable {}", name);
}

double positive(const Attributes& attributes, const char* name, double most) {
  const double value = attributes.number(name).value_or(0);
  if (!(value > 0 && value < most)) fail_for_lack(name);
  return value;
}

double required_moment(const Attributes& attributes, const std::string& name) {
  const std::optional<double> moment = moment_of(attributes, name);
  if (!moment) fail_for_lack(name + "Time");
  return *moment;
}

// Without dates, `to` is taken to lie in the 24 hours that start `slack` before `from`.
double seconds_between(double from, double to, double slack) {
  if (is_dated(from) && is_dated(to)) return to - from;
  return to - from - kDay * std::floor((to - from + slack) / kDay);
}

/// The share of the injected activity that is left at the moment which an image's values stand for.
class Decay {
 public:
  Decay(const std::vector<Image>& images, std::vector<Note>& notes) : notes_(notes) {
    const Attributes& first = images[0].attributes;
    std::string correction = first.word("DecayCorrection");
    if (first.word("DecayCorrected") == "no") correction = "none";
    if (correction == "admin") return;
    if (!is_one_of(correction, {"start", "none"}) && !first.has("DecayCorrectionDateTime")) {
      fail_for_lack("DecayCorrection");
    }
    half_life_ = positive(first, "RadionuclideHalfLife", 1e12);
    injection_ = required_moment(first, "RadiopharmaceuticalStart");
    if (correction != "none") reference_ = start_of_scan(images);
    if (half_life_ > 6 * kHour && !is_dated(injection_)) {
      notes_.push_back({"The injection has no date, so it is taken to be less than a day before the scan.", true});
    }
  }

  double left(const Attributes& image) const {
    if (half_life_ == 0) return 1;
    std::optional<double> moment = reference_ ? reference_ : date_time(image.text("FrameReferenceDateTime"));
    if (!moment) moment = required_moment(image, "Acquisition") + mean_delay(image);
    // A dynamic scan starts a little before the injection.
    const double elapsed = seconds_between(injection_, *moment, kHour);
    if (elapsed < -kHour || elapsed > 20 * half_life_) {
      fail("SUV cannot be worked out: by RadiopharmaceuticalStartTime, the scan is {:.4g} hours after the injection",
           elapsed / kHour);
    }
    return std::exp2(-elapsed / half_life_);
  }

 private:
  // From a frame's start to the moment when the activity is at its mean over the frame.
  double mean_delay(const Attributes& image) const {
    const double rate = std::log(2) / half_life_;
    const double decays = rate * image.number("ActualFrameDuration").value_or(0) / 1000;
    return decays > 0 ? std::log(decays / -std::expm1(-decays)) / rate : 0;
  }

  // A series that was reconstructed later may bear the time of that.
  double start_of_scan(const std::vector<Image>& images) {
    const Attributes* earliest = &images[0].attributes;
    if (const auto stated = moment_of(*earliest, "DecayCorrection")) return *stated;
    std::optional<double> acquired;
    for (const Image& image : images) {
      const std::optional<double> moment = moment_of(image.attributes, "Acquisition");
      if (!moment || (acquired && seconds_between(*acquired, *moment, kDay / 2) >= 0)) continue;
      acquired = moment;
      earliest = &image.attributes;
    }
    const std::optional<double> series = moment_of(*earliest, "Series");
    if (series && (!acquired || seconds_between(*series, *acquired, kDay / 2) > -1)) return *series;
    if (const auto scan = moment_of(*earliest, "PETScan")) return *scan;
    if (!acquired) fail_for_lack("SeriesTime or AcquisitionTime");
    notes_.push_back({"SeriesTime is not the start of the scan, so SUV takes that from the first acquisition.", true});
    const std::optional<double> offset = earliest->number("FrameReferenceTime");
    if (!offset || *offset <= 0 || !earliest->has("ActualFrameDuration")) return *acquired;
    return *acquired + mean_delay(*earliest) - *offset / 1000;
  }

  std::vector<Note>& notes_;
  double half_life_ = 0;  // 0 where the values are corrected to the injection
  double injection_ = 0;
  std::optional<double> reference_;  // none where each image stands for its own time
};

// Enhanced PET states megabecquerels, and some other files do so by mistake.
double injected_becquerels(const Attributes& attributes, std::vector<Note>& notes) {
  const double dose = positive(attributes, "RadionuclideTotalDose", 1e12);
  if (dose >= 1e4) return dose;
  if (!attributes.has("DecayCorrected")) {
    notes.push_back({fmt::format("RadionuclideTotalDose is only {:g}, so it is taken to be in MBq.", dose), true});
  }
  return dose * 1e6;
}

}  // namespace

bool is_pet(const Image& image) { return image.attributes.word("Modality") == "pt"; }

SuvScaling body_weight_suv(const std::vector<Image>& images, std::string_view unit) {
  const Attributes& first = images[0].attributes;
  if (!is_pet(images[0]))
    fail("SUV needs a PET series, and the Modality of this one is {}", quote(first.text("Modality")));
  SuvScaling suv{std::vector<double>(images.size(), 1)};
  if (unit == kSuvUnit) return suv;
  if (first.has("CorrectedImage") && !first.lists("CorrectedImage", "attn")) {
    suv.notes.push_back({"The images are not corrected for attenuation, so their SUV is too low.", true});
  }
  const auto scale_by = [&](const char* name) {
    std::ranges::transform(images, suv.factors.begin(),
                           [&](const Image& image) { return positive(image.attributes, name, 1e12); });
  };
  if (unit == "counts" && first.number("SUVScaleFactor") > 0) {
    scale_by("SUVScaleFactor");
    suv.notes.push_back({"The values are body-weight SUV, by Philips' scale factor."});
    return suv;
  }
  if (unit == "counts" && first.number("ActivityConcentrationScaleFactor") > 0) {
    scale_by("ActivityConcentrationScaleFactor");
  } else if (unit.empty()) {
    fail_for_lack("Units");
  } else if (unit != "Bq/ml") {
    fail("SUV cannot be worked out: the Units are {}, and not Bq/ml", quote(unit));
  }

  const double kilograms = positive(first, "PatientWeight", 1000);
  const double dose = injected_becquerels(first, suv.notes);
  const Decay decay(images, suv.notes);
  for (std::size_t i = 0; i < images.size(); ++i) {
    suv.factors[i] *= 1000 * kilograms / (dose * decay.left(images[i].attributes));
  }
  suv.notes.push_back({fmt::format("The values are body-weight SUV, for {:g} kg and {:.4g} MBq, decayed to {:.4g} MBq.",
                                   kilograms, dose / 1e6, dose * decay.left(first) / 1e6)});
  return suv;
}

}  // namespace voxloupe::io::dicom
