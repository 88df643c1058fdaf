add_library(voxloupe_volume STATIC)
voxloupe_sources(voxloupe_volume support/*.cpp volume/*.cpp)
target_link_libraries(voxloupe_volume PUBLIC fmt::fmt glm::glm TBB::tbb Threads::Threads)

add_subdirectory(io)

add_library(voxloupe_scene STATIC)
voxloupe_sources(voxloupe_scene scene/*.cpp)
target_link_libraries(voxloupe_scene PUBLIC voxloupe_volume)
