include("${PROJECT_SOURCE_DIR}/cmake/window.cmake")

add_library(voxloupe_state STATIC)
voxloupe_sources(voxloupe_state state/*.cpp)
target_compile_options(voxloupe_state PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxloupe_state PUBLIC voxloupe_scene)

add_library(voxloupe_files STATIC)
voxloupe_sources(voxloupe_files files/*.cpp)
target_compile_options(voxloupe_files PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxloupe_files PUBLIC voxloupe_state voxloupe_engine voxloupe_io nlohmann_json::nlohmann_json)

add_library(voxloupe_live STATIC)
voxloupe_sources(voxloupe_live live/*.cpp)
target_compile_options(voxloupe_live PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
target_link_libraries(voxloupe_live PUBLIC voxloupe_files)

add_library(voxloupe_control STATIC)
voxloupe_sources(voxloupe_control control/*.cpp pictures/*.cpp)
target_compile_options(voxloupe_control PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxloupe_control PUBLIC voxloupe_live)

add_library(voxloupe_script STATIC)
voxloupe_sources(voxloupe_script script/*.cpp script/calls/*.cpp)
target_compile_definitions(voxloupe_script PRIVATE VOXLOUPE_VERSION="${PROJECT_VERSION}")
target_compile_options(voxloupe_script PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxloupe_script PUBLIC voxloupe_control)

add_library(voxloupe_window STATIC)
voxloupe_sources(voxloupe_window window/*.cpp ui/*.cpp ui/*/*.cpp)
target_include_directories(voxloupe_window SYSTEM PRIVATE "${IMGUI_BACKENDS}")
target_compile_definitions(voxloupe_window PRIVATE GLFW_INCLUDE_NONE VOXLOUPE_VERSION="${PROJECT_VERSION}")
# No pixels are touched here, so build time matters more than speed.
target_compile_options(voxloupe_window PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxloupe_window
  PUBLIC voxloupe_script
  PRIVATE PkgConfig::IMGUI glfw voxloupe_glad nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
if(VOXLOUPE_HAS_CUDA)
  voxloupe_sources(voxloupe_live live/*.cu)
  target_link_libraries(voxloupe_live PRIVATE CUDA::cudart_static)
  target_link_libraries(voxloupe_window PRIVATE CUDA::cudart_static)
endif()
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_REGULAR Inter-Regular.otf)
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_BOLD Inter-SemiBold.otf)
voxloupe_embed_font(ui/fonts.cpp VOXLOUPE_FONT_ICONS fontawesome-webfont.ttf)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(voxloupe)
voxloupe_sources(voxloupe main.cpp cli/*.cpp)
target_compile_definitions(voxloupe PRIVATE VOXLOUPE_VERSION="${PROJECT_VERSION}")
target_compile_options(voxloupe PRIVATE -O1)
target_link_libraries(voxloupe PRIVATE voxloupe_window CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
