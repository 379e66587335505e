cmake_minimum_required(VERSION 3.25)
project(ui CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ui ${sources})
target_link_libraries(ui PRIVATE holm::sdk)
# It has no hot loop, and one unit parses the headers once.
target_compile_options(ui PRIVATE -O1 -g1)
set_target_properties(ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
