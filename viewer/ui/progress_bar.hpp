#pragma once

namespace voxloupe {

/// A thin bar over the width that is left. `fraction` is negative where it is not known.
void progress_bar(double fraction);

}  // namespace voxloupe
