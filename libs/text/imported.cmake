# Defines holm::text for a package that `holm` builds: include("${HOLM_LIBS}/text/imported.cmake").
find_package(PkgConfig REQUIRED)
pkg_check_modules(holm_text_needs REQUIRED IMPORTED_TARGET jsoncpp re2 absl_strings)
cmake_path(GET HOLM_LIBS PARENT_PATH holm_source)

add_library(holm::text STATIC IMPORTED)
set_target_properties(holm::text PROPERTIES IMPORTED_LOCATION "${HOLM_ARCHIVES}/libholm_text.a")
target_include_directories(holm::text INTERFACE "${holm_source}")
target_link_libraries(holm::text INTERFACE PkgConfig::holm_text_needs)
