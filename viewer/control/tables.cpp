#include "viewer/control/tables.hpp"

#include "core/support/failure.hpp"
#include "viewer/control/counting.hpp"

namespace voxloupe {

const Tables::Answer& Tables::ask(Subject subject, const TableQuery& query) {
  const auto values_of = [&](const Layer& layer) {
    const Volume& volume = layer.volume;
    const int frame = query.all_frames ? 0 : layer.frame;
    return Values{volume.source.get(), layer.id, volume.revision, frame, layer.channels, volume.geometry};
  };
  const Question question{values_of(query.values), query.labels ? values_of(*query.labels) : Values{}, query.regions,
                          query.above};
  Slot& slot = slots_[subject];
  Answer& answer = slot.answer;
  if (answer.counting && !tasks_.has(slot.task)) answer = {.problem = "Counting was cancelled."};
  if (slot.question == question) return answer;

  const bool of_same_layers = std::get<0>(slot.question).layer == std::get<0>(question).layer &&
                              std::get<1>(slot.question).layer == std::get<1>(question).layer;
  // Frames and pushes may come more quickly than they are counted, and then none would ever be.
  if (answer.counting && of_same_layers && std::get<2>(slot.question) == query.regions) return answer;
  tasks_.cancel(slot.task);
  answer = {.rows = of_same_layers ? answer.rows : nullptr, .counting = true};
  slot.question = question;
  const auto work = [&answer, query, engine = engine_->started()](const Progress& progress) {
    Answer counted;
    try {
      counted.rows = std::make_shared<StatisticsTable>(count_table(query, progress, engine.get()));
    } catch (const Error& error) {
      counted.problem = sentence_of(error);
    }
    return [&answer, counted] { answer = counted; };
  };
  slot.task = tasks_.start(TaskList::Kind::Count, "Counting " + query.values.volume.name, work);
  return answer;
}

void Tables::forget(Subject subject) {
  Slot& slot = slots_[subject];
  tasks_.cancel(slot.task);
  slot = Slot();
}

}  // namespace voxloupe
