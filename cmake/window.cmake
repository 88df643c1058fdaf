# The window's libraries: GLFW, Dear ImGui with FreeType and fontconfig, an OpenGL loader, and the shaders and fonts to embed.
find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui freetype2 fontconfig)
find_path(IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)

find_program(VOXLOUPE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(glad "${PROJECT_BINARY_DIR}/glad")
# Generated while configuring, so that clang-tidy and editors find the header before anything is built.
if(NOT EXISTS "${glad}/src/gl.c")
  execute_process(
    COMMAND "${VOXLOUPE_PYTHON}" -m glad --quiet --reproducible --api gl:core=3.3 --extensions= --out-path "${glad}" c
    COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(voxloupe_glad STATIC "${glad}/src/gl.c")
target_include_directories(voxloupe_glad SYSTEM PUBLIC "${glad}/include")

set(icon "${PROJECT_SOURCE_DIR}/assets/voxloupe.png")
set_source_files_properties(window/icon.cpp PROPERTIES COMPILE_DEFINITIONS VOXLOUPE_ICON="${icon}" OBJECT_DEPENDS "${icon}")

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*.vert" "${PROJECT_SOURCE_DIR}/shaders/*.frag")
set_source_files_properties(window/presenter.cpp PROPERTIES
  COMPILE_DEFINITIONS VOXLOUPE_SHADERS="${PROJECT_SOURCE_DIR}/shaders" OBJECT_DEPENDS "${shaders}")

# Lets the assembler embed a font in `source`, which finds the path in the macro `name`.
function(voxloupe_embed_font source name file)
  find_file(${name} ${file} PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/font-awesome REQUIRED)
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS "${name}=\"${${name}}\"")
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS "${${name}}")
endfunction()
