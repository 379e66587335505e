cmake_minimum_required(VERSION 3.25)
project(tilemap CXX)
include("${HOLM_LIBS}/tiled/imported.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.cpp objects/*.cpp)
add_executable(tilemap ${sources})
target_include_directories(tilemap PRIVATE .)
target_link_libraries(tilemap PRIVATE holm::sdk holm::tiled)
# It has no hot loop, and one unit parses the headers once.
target_compile_options(tilemap PRIVATE -O1 -g1)
set_target_properties(tilemap PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
