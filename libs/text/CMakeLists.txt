find_path(RAPIDJSON_INCLUDE rapidjson/reader.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(holm_text STATIC ${sources})
target_include_directories(holm_text PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(holm_text SYSTEM PRIVATE "${RAPIDJSON_INCLUDE}")
target_link_libraries(
  holm_text
  PUBLIC PkgConfig::jsoncpp PkgConfig::patterns
  PRIVATE holm::layout absl::strings Boost::headers)
