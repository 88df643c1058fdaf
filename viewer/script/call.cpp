#include "viewer/script/call.hpp"

namespace voxloupe::script {

Call::Call(Session& its_session, std::shared_ptr<Request> request, Step first)
    : session(its_session), request_(std::move(request)), next_(std::move(first)) {}

const Json& Call::argument(const char* name) const {
  static const Json none;
  const Json& arguments = request_->message.at("arguments");
  return arguments.contains(name) ? arguments.at(name) : none;
}

std::filesystem::path Call::path() const {
  const auto bytes = argument("path").get<std::vector<std::uint8_t>>();
  return std::string(bytes.begin(), bytes.end());
}

View& Call::view() const {
  if (session.view().empty()) fail("the viewer has no layer; add one first");
  return session.view();
}

std::size_t Call::layer_index(const char* name) const {
  if (argument(name).is_null()) return 0;
  const std::optional<std::size_t> index = session.view().index_of(LayerId(argument(name).get<std::uint64_t>()));
  if (!index) fail("the {} has been removed", name);
  return *index;
}

void Call::warn(const std::string& sentence) {
  warnings_.push_back(sentence);
  if (session.has_window) session.workspace().report({sentence, false});
}

void Call::later(Priority priority, Work work) {
  const auto run = [work = std::move(work), engine = session.controller.engine(),
                    array = request_->result_array](const Progress& progress) {
    return work({progress, *engine->get(), *engine, *array});
  };
  // Computing gives way to the window, and would to every other program. Without one, nothing is more urgent.
  if (priority == Priority::Compute && !session.has_window) priority = Priority::Frame;
  task_ = session.controller.executor().submit({priority}, run);
}

Call::Step Call::giving(Json value) {
  return [value = std::move(value)](Call& call) { call.result = value; };
}

bool Call::advance() {
  if (request_->abandoned) return true;
  if (task_ && !task_.done()) return false;
  has_begun_ = true;
  try {
    if (const Step step = task_ ? task_.take() : std::exchange(next_, {})) step(*this);
    session.controller.commit_alone();
    if (task_ || next_) return false;
    // Without a window, nobody else would read what the controller has to say.
    std::vector<Message>& messages = session.workspace().messages;
    if (!session.has_window) {
      for (const Message& message : std::exchange(messages, {})) warnings_.push_back(message.text);
    }
    request_->answer({{"result", std::move(result)}, {"warnings", warnings_}});
  } catch (const std::exception& error) {
    request_->answer(failure_reply(error));
  }
  return true;
}

}  // namespace voxloupe::script
