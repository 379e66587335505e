cmake_minimum_required(VERSION 3.25)
project(navigation CXX)
include("${HOLM_LIBS}/gltf/imported.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(navigation ${sources})
target_link_libraries(navigation PRIVATE holm::sdk holm::gltf Recast Detour DetourCrowd)
# Its hot loops are in the libraries, and one unit parses the headers once.
target_compile_options(navigation PRIVATE -O1 -g1)
set_target_properties(navigation PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
