pkg_check_modules(tiled_needs REQUIRED IMPORTED_TARGET expat libxxhash libzstd stb zlib)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(holm_tiled STATIC ${sources})
target_include_directories(holm_tiled SYSTEM PRIVATE "${RAPIDJSON_INCLUDE}")
target_link_libraries(
  holm_tiled
  PUBLIC holm_text
  PRIVATE PkgConfig::tiled_needs absl::strings)
