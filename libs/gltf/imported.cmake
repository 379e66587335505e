# Defines holm::gltf for a package that `holm` builds: include("${HOLM_LIBS}/gltf/imported.cmake").
find_package(PkgConfig REQUIRED)
pkg_check_modules(holm_gltf_needs REQUIRED IMPORTED_TARGET draco absl_strings)
cmake_path(GET HOLM_LIBS PARENT_PATH holm_source)

add_library(holm::gltf STATIC IMPORTED)
set_target_properties(holm::gltf PROPERTIES IMPORTED_LOCATION "${HOLM_ARCHIVES}/libholm_gltf.a")
target_include_directories(holm::gltf INTERFACE "${holm_source}")
target_link_libraries(holm::gltf INTERFACE PkgConfig::holm_gltf_needs meshoptimizer)
