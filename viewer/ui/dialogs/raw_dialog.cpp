#include "core/io/raw_guess.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

std::vector<Choice> type_choices() {
  std::vector<Choice> choices;
  for (const std::string_view name : names_of(ScalarType{})) {
    const char* kind = name[0] == 'u' ? "unsigned" : name[0] == 'i' ? "signed" : "float";
    choices.push_back({fmt::format("{}-bit {}", name.substr(1), kind)});
  }
  return choices;
}

class RawDialog final : public Dialog {
 public:
  RawDialog(const std::filesystem::path& path, std::uint64_t bytes, const LoadOptions& first,
            std::function<void(const LoadOptions&)> open)
      : name_(path.filename().string()),
        bytes_(bytes),
        options_(first),
        layout_(guess_raw_layout(path, bytes)),
        spacing_(first.spacing.value_or(glm::dvec3(1))),
        open_(std::move(open)) {}

  std::string title() const override { return "Raw voxels"; }
  double width() const override { return 500; }

  bool draw(Ui& ui) override {
    wrapped_text(fmt::format("{} has no header of a known format. Say what its {} bytes hold.", name_, bytes_));
    ImGui::Spacing();
    draw_fields(ui);
    ImGui::Spacing();
    const bool readable = draw_check(ui);
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Open", "Read the file this way", readable);
    if (answer == true) {
      options_.raw = layout_;
      options_.spacing = spacing_ == glm::dvec3(1) ? std::nullopt : std::optional(spacing_);
      open_(options_);
    }
    return !answer;
  }

 private:
  void draw_fields(Ui& ui) {
    row("Size");
    for (int axis = 0; axis < 3; ++axis) {
      if (axis > 0) ImGui::SameLine();
      std::int64_t size = layout_.dims[axis];
      whole_field(
          ui, std::string("raw.size.") + "xyz" [axis], size, { 0, INT32_MAX },
          {"In voxels. x runs fastest in the file, and z slowest."}, shared_width(3 - axis));
      mark_last_item(color::kAxes[axis]);
      layout_.dims[axis] = int(size);
    }
    row("Type");
    if (const auto picked = dropdown(ui, "raw.type", type_choices(), int(layout_.type), {"Of each voxel"})) {
      layout_.type = ScalarType(*picked);
    }
    row("Bytes");
    const Choice orders[] = {{"Little-endian", {"The least significant byte first, as on x86 and ARM"}},
                             {"Big-endian", {"The most significant byte first"}}};
    ImGui::BeginDisabled(size_of(layout_.type) == 1);
    if (const auto picked = segmented(ui, "raw.order", orders, layout_.big_endian ? 1 : 0)) {
      layout_.big_endian = *picked == 1;
    }
    ImGui::EndDisabled();

    row("Offset");
    auto offset = std::int64_t(layout_.offset);
    whole_field(ui, "raw.offset", offset, {0, 0x1p53}, {"The bytes before the first voxel"}, shared_width(2));
    ImGui::SameLine();
    const double spare =
        double(bytes_) - double(size_of(layout_.type)) * layout_.dims.x * layout_.dims.y * layout_.dims.z;
    ImGui::BeginDisabled(spare < 0 || spare == double(bytes_) || spare == double(offset));
    if (button(ui, "raw.at_end", "Voxels end the file", {"Take the bytes that are left over as a header"})) {
      offset = std::int64_t(spare);
    }
    ImGui::EndDisabled();
    layout_.offset = offset;

    row("Spacing");
    vector_field(ui, "raw.spacing", spacing_, {.speed = 0.01}, {"From one voxel to the next"});
  }

  /// Returns whether the file can be read this way.
  bool draw_check(Ui& ui) const {
    std::optional<RawMismatch> mismatch = check_raw_length(layout_, bytes_);
    // gzip records the length only modulo 4 GiB.
    if (mismatch && name_ends_with(name_, ".gz") && voxel_count(layout_.dims) > 0) mismatch->readable = true;
    if (!glm::all(glm::greaterThan(spacing_, glm::dvec3(0)))) mismatch = {"Each spacing must be above 0."};
    const bool readable = !mismatch || mismatch->readable;
    const std::string verdict = mismatch ? mismatch->text : "This fills the file exactly.";
    remark(mismatch ? icon::kWarning : icon::kInfo,
           !mismatch  ? color::kDim
           : readable ? color::kAccent
                      : color::kError,
           verdict);
    ui.texts["raw.check"] = verdict;
    return readable;
  }

  std::string name_;
  std::uint64_t bytes_;
  LoadOptions options_;
  RawLayout layout_;
  glm::dvec3 spacing_;
  std::function<void(const LoadOptions&)> open_;
};

}  // namespace

std::unique_ptr<Dialog> make_raw_dialog(const std::filesystem::path& path, std::uint64_t bytes,
                                        const LoadOptions& first, std::function<void(const LoadOptions&)> open) {
  return std::make_unique<RawDialog>(path, bytes, first, std::move(open));
}

}  // namespace voxloupe
