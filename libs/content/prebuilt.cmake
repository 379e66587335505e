# Defines holm::content for the plugin, as the archive that Holm's own build leaves beside the SDK.
# Compiling the library a second time would double the wait for a first game.
find_package(PkgConfig REQUIRED)
pkg_check_modules(content_needs REQUIRED IMPORTED_TARGET jsoncpp re2 absl_strings)
get_target_property(sdk_library holm::sdk IMPORTED_LOCATION)
cmake_path(REPLACE_FILENAME sdk_library libholm_content.a OUTPUT_VARIABLE content_archive)
cmake_path(SET source_root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")

add_library(holm::content STATIC IMPORTED)
set_target_properties(holm::content PROPERTIES IMPORTED_LOCATION "${content_archive}")
target_include_directories(holm::content INTERFACE "${source_root}")
target_link_libraries(holm::content INTERFACE PkgConfig::content_needs)
