# Shared by the tools and by the plugin, which finds the archive through prebuilt.cmake.
find_path(VALIJSON_INCLUDE valijson/validator.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../text/*.cpp)
add_library(holm_content STATIC ${sources})
set_target_properties(holm_content PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(holm_content PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(holm_content SYSTEM PRIVATE "${VALIJSON_INCLUDE}")
target_link_libraries(
  holm_content
  PUBLIC PkgConfig::jsoncpp
  PRIVATE holm::layout absl::strings Boost::headers PkgConfig::patterns)
# Optimising valijson and std::regex takes longer than all that they are ever asked to do.
set_source_files_properties(schemas/constraint.cpp PROPERTIES COMPILE_OPTIONS -O0
                                                              COMPILE_DEFINITIONS VALIJSON_USE_EXCEPTIONS=1)
