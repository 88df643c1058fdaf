# Gives a target the project's include root and warnings.
function(voxloupe_defaults target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(${target} PRIVATE VOXLOUPE_HAS_CUDA=$<BOOL:${VOXLOUPE_HAS_CUDA}>)
  # Designated initialisers leave members at their defaults on purpose.
  set(cxx -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno)
  # Diagnostic 20012 is about glm's defaulted constructors.
  set(cuda --threads=0 --expt-relaxed-constexpr -diag-suppress=20012)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    # nvcc 12 takes a variable for unused where a template reads it only between braces.
    list(APPEND cuda -diag-suppress=550)
  endif()
  if(VOXLOUPE_WERROR)
    list(APPEND cxx -Werror)
    list(APPEND cuda -Werror=all-warnings)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()

# Adds the files that match the patterns to a target, and applies voxloupe_defaults.
function(voxloupe_sources target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  voxloupe_defaults(${target})
endfunction()

# For code that leaves the work on voxels and pixels to others, so that its build time matters more than its speed.
function(voxloupe_optimise_lightly target)
  set(release_cxx $<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>)
  target_compile_options(${target} PRIVATE $<${release_cxx}:-O1>
    $<$<AND:${release_cxx},$<CXX_COMPILER_ID:GNU>>:-fno-inline-functions-called-once>)
endfunction()
