# Defines holm::tiled and holm::text for a package that `holm` builds.
include("${HOLM_LIBS}/text/imported.cmake")
pkg_check_modules(holm_tiled_needs REQUIRED IMPORTED_TARGET expat libxxhash libzstd stb zlib)

add_library(holm::tiled STATIC IMPORTED)
set_target_properties(holm::tiled PROPERTIES IMPORTED_LOCATION "${HOLM_ARCHIVES}/libholm_tiled.a")
target_link_libraries(holm::tiled INTERFACE holm::text PkgConfig::holm_tiled_needs)
