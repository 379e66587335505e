find_path(VALIJSON_INCLUDE valijson/validator.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(holm_content STATIC ${sources})
target_include_directories(holm_content SYSTEM PRIVATE "${VALIJSON_INCLUDE}")
target_link_libraries(
  holm_content
  PUBLIC holm_text
  PRIVATE absl::strings)
# Optimising valijson and std::regex takes longer than all that they are ever asked to do.
set_source_files_properties(schemas/constraint.cpp PROPERTIES COMPILE_OPTIONS -O0
                                                              COMPILE_DEFINITIONS VALIJSON_USE_EXCEPTIONS=1)
