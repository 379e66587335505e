find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
find_library(MESHOPTIMIZER meshoptimizer REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(holm_gltf STATIC ${sources})
target_include_directories(holm_gltf PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_gltf PRIVATE absl::strings nlohmann_json::nlohmann_json
                                        PkgConfig::draco "${MESHOPTIMIZER}")
set_target_properties(holm_gltf PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
