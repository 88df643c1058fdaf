# What `cmake --install` puts where. Nothing installed knows the prefix, so the whole may be moved.
include(CMakePackageConfigHelpers)
set(made "${PROJECT_BINARY_DIR}/share")

install(TARGETS voxloupe)
install(TARGETS voxloupe_library EXPORT voxloupe INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/voxloupe TYPE INCLUDE)
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/voxloupe")
install(EXPORT voxloupe NAMESPACE voxloupe:: FILE voxloupe-config.cmake DESTINATION "${config_folder}")
write_basic_package_version_file("${made}/voxloupe-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${made}/voxloupe-config-version.cmake" DESTINATION "${config_folder}")

set(data "${CMAKE_INSTALL_DATADIR}")
install(FILES assets/voxloupe.desktop DESTINATION "${data}/applications")
install(FILES assets/voxloupe.svg DESTINATION "${data}/icons/hicolor/scalable/apps")
install(FILES assets/voxloupe.png DESTINATION "${data}/icons/hicolor/128x128/apps")
install(FILES assets/voxloupe.xml DESTINATION "${data}/mime/packages")

install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# pip can install from this folder.
install(DIRECTORY python examples DESTINATION "${data}/voxloupe" PATTERN __pycache__ EXCLUDE)
install(FILES pyproject.toml LICENSE DESTINATION "${data}/voxloupe")

set(command_docs voxloupe.1 voxloupe.bash _voxloupe voxloupe.fish)
list(TRANSFORM command_docs PREPEND "${made}/")
add_custom_command(OUTPUT ${command_docs}
  COMMAND "${VOXLOUPE_PYTHON}" -B "${PROJECT_SOURCE_DIR}/cmake/command_docs.py" $<TARGET_FILE:voxloupe> "${made}"
  DEPENDS voxloupe cmake/command_docs.py VERBATIM)
add_custom_target(voxloupe_command_docs ALL DEPENDS ${command_docs})
install(FILES "${made}/voxloupe.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${made}/voxloupe.bash" DESTINATION "${data}/bash-completion/completions" RENAME voxloupe)
install(FILES "${made}/_voxloupe" DESTINATION "${data}/zsh/site-functions")
install(FILES "${made}/voxloupe.fish" DESTINATION "${data}/fish/vendor_completions.d")
