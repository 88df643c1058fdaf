#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/ui.hpp"

namespace voxloupe {

std::unique_ptr<Dialog> make_question_dialog(Ui& ui, const OpenQuestion& question) {
  OpenRequest request = question.request;
  const std::shared_ptr<const LoadedVolume> read = request.first_read;
  switch (question.kind) {
    case OpenQuestion::Kind::Series:
      return make_series_dialog(*read, [&ui, request](int index) mutable {
        request.files.front().options.series = index;
        if (index != request.first_read->series_index) request.first_read.reset();
        ui.controller.open(request);
      });
    case OpenQuestion::Kind::Dataset:
      return make_dataset_dialog(*read, [&ui, request](int index) mutable {
        request.files.front().options.dataset = request.first_read->datasets[index].path;
        request.first_read.reset();
        ui.controller.open(request);
      });
    case OpenQuestion::Kind::Addresses:
      std::ranges::copy(question.addresses, std::back_inserter(request.confirmed));
      return make_address_dialog(question.addresses, [&ui, request] { ui.controller.open(request); });
    case OpenQuestion::Kind::RawLayout:
      break;
  }
  const FileRequest& file = question.request.files.front();
  return make_raw_dialog(file.path, question.raw_bytes, file.options,
                         [&ui, request](const LoadOptions& options) mutable {
                           request.files.front().options = options;
                           ui.controller.open(request);
                         });
}

}  // namespace voxloupe
