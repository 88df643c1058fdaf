#pragma once

struct GLFWwindow;

namespace voxloupe {

void set_icon(GLFWwindow* window);

}  // namespace voxloupe
