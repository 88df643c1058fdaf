#include "core/io/raw_guess.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/number_fields.hpp"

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

struct AxisOrder {
  const char* axes;
  const char* words;
};

constexpr AxisOrder kAxisOrders[] = {
    {"zyx", "x fastest"},
    {"xyz", "z fastest"},
    {"czyx", "a volume for each component"},
    {"cxyz", "the same, z fastest"},
    {"tzyx", "as many frames as fit"},
    {"zxy", "y fastest, then x"},
    {"yzx", "x fastest, then z"},
    {"yxz", "z fastest, then x"},
    {"xzy", "y fastest, then z"},
};

class RawDialog final : public Dialog {
 public:
  RawDialog(const std::filesystem::path& path, std::uint64_t bytes, const LoadOptions& first,
            std::function<void(const LoadOptions&)> open)
      : path_(path),
        name_(path.filename().string()),
        bytes_(bytes),
        options_(first),
        layout_(guess_raw_layout(path, bytes)),
        spacing_(first.spacing.value_or(glm::dvec3(1))),
        open_(std::move(open)) {}

  std::string title() const override { return "Raw voxels"; }
  double width() const override { return 760; }

  bool draw(Ui& ui) override {
    wrapped_text(fmt::format("{} has no header of a known format. Say what its {} bytes hold.", name_, bytes_));
    ImGui::Spacing();
    const glm::dvec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    const glm::dvec2 room(ImGui::GetContentRegionAvail().x, 9 * ImGui::GetFrameHeightWithSpacing());
    const double fields = std::round(0.6 * room.x);
    ImGui::BeginChild("fields", to_imgui({fields, room.y}), false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NavFlattened);
    draw_fields(ui);
    ImGui::EndChild();
    const bool readable = draw_check(ui);
    draw_preview(ui, {corner + glm::dvec2(fields + px(14), 0), room - glm::dvec2(fields + px(14), px(6))}, readable);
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
    whole_vector_field(ui, "raw.size", layout_.dims, glm::ivec3(INT32_MAX),
                       {"In voxels, whatever the order of the axes"});
    row("Type");
    if (const auto picked = dropdown(ui, "raw.type", type_choices(), int(layout_.type), {"Of each voxel"})) {
      layout_.type = ScalarType(*picked);
    }
    draw_arrangement(ui);
    row("Bytes");
    const Choice orders[] = {{"Little-endian", {"The least significant byte first, as on x86 and ARM"}},
                             {"Big-endian", {"The most significant byte first"}}};
    ImGui::BeginDisabled(size_of(layout_.type) == 1);
    if (const auto picked = segmented(ui, "raw.order", orders, layout_.big_endian ? 1 : 0)) {
      layout_.big_endian = *picked == 1;
    }
    ImGui::EndDisabled();

    row("Offset");
    whole_field(ui, "raw.offset", layout_.offset, {0, 0x1p53}, {"The bytes before the first voxel"}, shared_width(2));
    ImGui::SameLine();
    const double spare = double(bytes_) - double(raw_voxel_bytes(layout_, options_.axes));
    ImGui::BeginDisabled(spare < 0 || spare == double(bytes_) || spare == double(layout_.offset));
    if (button(ui, "raw.at_end", "Voxels end the file", {"Take the bytes that are left over as a header"})) {
      layout_.offset = std::uint64_t(spare);
    }
    ImGui::EndDisabled();

    row("Spacing");
    vector_field(ui, "raw.spacing", spacing_, {.speed = 0.01}, {"From one voxel to the next"});
  }

  void draw_arrangement(Ui& ui) {
    row("Values");
    whole_field(ui, "raw.components", layout_.components, {1, 1 << 16},
                {"The components of each voxel, such as 4 for float4"}, shared_width(3));
    ImGui::SameLine();
    text(layout_.components == 1 ? "component for each voxel" : "components for each voxel", color::kDim);

    row("Axes");
    const std::string axes = options_.axes.empty() ? "zyx" : options_.axes;
    const auto current = std::ranges::find(kAxisOrders, axes, &AxisOrder::axes);
    std::vector<Choice> orders;
    for (const AxisOrder& order : kAxisOrders) orders.push_back({fmt::format("{}: {}", order.axes, order.words)});
    if (const auto picked =
            dropdown(ui, "raw.axes", orders, int(current - std::begin(kAxisOrders)),
                     {"Their order in the file, slowest first"}, {}, current == std::end(kAxisOrders) ? axes : "")) {
      options_.axes = *picked == 0 ? "" : kAxisOrders[*picked].axes;
    }

    const auto pitch = [&](const char* label, const char* id, std::uint64_t& bytes, const char* tip) {
      row(label);
      whole_field(ui, id, bytes, {0, 0x1p53}, {tip}, shared_width(3));
      ImGui::SameLine();
      text(bytes == 0 ? "bytes; 0 for no gap" : "bytes", color::kDim);
    };
    pitch("Row pitch", "raw.pitch.row", layout_.row_pitch,
          "From one row to the next, as cudaMalloc3D or cudaMallocPitch gives it");
    pitch("Slice pitch", "raw.pitch.slice", layout_.slice_pitch, "From one slice to the next");
  }

  /// Two slices, since a wrong slice pitch does not show within one.
  void draw_preview(Ui& ui, const Rect& area, bool readable) const {
    const auto* reading = readable ? &ui.readings.raw_preview({path_, layout_, options_.axes}) : nullptr;
    const double height = std::floor((area.size.y - px(4)) / 2);
    for (int i = 0; i < 2; ++i) {
      const Rect part{area.origin + glm::dvec2(0, i * (height + px(4))),
                      glm::max(glm::dvec2(area.size.x, height), 1.0)};
      const Canvas canvas = window_canvas(part);
      const std::string name = fmt::format("raw.preview.{}", "zy"[i]);
      ui.rects[name] = part;
      canvas.box({0, 0}, part.size, color::kCanvas);
      if (reading != nullptr && reading->values) {
        const Layer& slice = (*reading->values)[i];
        const SliceRequest request{{{slice}, {Filter::Point}, glm::vec4(0)},
                                   fitted_plane(slice.volume, Space::Texel, 2, part.size),
                                   {},
                                   part.size};
        ui.services.draw_picture(name, request, {}, canvas.list, part);
      }
      canvas.text(glm::dvec2(px(6), px(4)), {0, 0}, fmt::format("Across {}", "zy"[i]), color::kText);
    }
  }

  /// Returns whether the file can be read this way.
  bool draw_check(Ui& ui) const {
    std::optional<RawMismatch> mismatch = check_raw_length(layout_, bytes_, options_.axes);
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

  std::filesystem::path path_;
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
