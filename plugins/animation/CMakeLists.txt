cmake_minimum_required(VERSION 3.25)
project(animation CXX)
include("${HOLM_LIBS}/content/imported.cmake")
include("${HOLM_LIBS}/gltf/imported.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(animation ${sources})
target_link_libraries(animation PRIVATE holm::content holm::gltf holm::sdk)
# Its hot loop is in libs/gltf, and one unit parses the headers once.
target_compile_options(animation PRIVATE -O1 -g1)
set_target_properties(animation PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
