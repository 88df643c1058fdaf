include("${PROJECT_SOURCE_DIR}/cmake/window.cmake")

find_package(CLI11 REQUIRED)

add_library(voxloupe_state STATIC)
voxloupe_sources(voxloupe_state state/*.cpp)
target_link_libraries(voxloupe_state PUBLIC voxloupe_scene)

# All that works without a display.
add_library(voxloupe_control STATIC)
voxloupe_sources(voxloupe_control files/*.cpp live/*.cpp pictures/*.cpp control/*.cpp script/*.cpp script/calls/*.cpp)
target_link_libraries(voxloupe_control PUBLIC voxloupe_state voxloupe_engine voxloupe_io nlohmann_json::nlohmann_json)

add_library(voxloupe_window STATIC)
voxloupe_sources(voxloupe_window window/*.cpp ui/*.cpp ui/*/*.cpp)
target_include_directories(voxloupe_window SYSTEM PRIVATE "${IMGUI_BACKENDS}")
target_compile_definitions(voxloupe_window PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(voxloupe_window
  PUBLIC voxloupe_control
  PRIVATE PkgConfig::IMGUI glfw voxloupe_glad ${CMAKE_DL_LIBS})
if(VOXLOUPE_HAS_CUDA)
  voxloupe_sources(voxloupe_control live/*.cu)
  target_link_libraries(voxloupe_control PRIVATE CUDA::cudart_static)
  target_link_libraries(voxloupe_window PRIVATE CUDA::cudart_static)
endif()
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_REGULAR Inter-Regular.otf)
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_BOLD Inter-SemiBold.otf)
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_ICONS fontawesome-webfont.ttf)

add_executable(voxloupe)
voxloupe_sources(voxloupe main.cpp cli/*.cpp)
target_link_libraries(voxloupe PRIVATE voxloupe_window CLI11::CLI11)
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(part voxloupe_state voxloupe_control voxloupe_window voxloupe)
  target_compile_definitions(${part} PRIVATE VOXLOUPE_VERSION="${PROJECT_VERSION}")
  voxloupe_optimise_lightly(${part})
endforeach()
