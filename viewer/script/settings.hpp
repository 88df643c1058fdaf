#pragma once

// A script reads and sets the members of a saved view. A change also does what its flag would do besides.

#include "viewer/script/session.hpp"

namespace voxloupe::script {

/// All of a saved view but for its heading and its layers.
Json settings_of(const Workspace& workspace);
/// `changes` are a JSON merge patch. Throws WrongArgument, and then changes nothing.
void change_settings(Session& session, const Json& changes);

/// All of a layer's members but for where its voxels come from.
Json look_of(Layer layer);
/// Whether `with_look` reads voxels for these changes, and so belongs in a task.
bool reads_voxels(const Json& changes);
/// `changes` may also name a `preset`, and a `transfer_preset` for the opacity curve alone. Throws WrongArgument.
Layer with_look(Layer layer, Json changes, const Progress& progress = {});
/// The same with only what `changes` state, and no preset. It reads no voxels.
Layer with_stated_look(const Layer& layer, const Json& changes);
/// Throws WrongArgument for changes that would be wrong for any layer.
void check_look(Json changes);

}  // namespace voxloupe::script
