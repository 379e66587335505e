cmake_minimum_required(VERSION 3.25)
project(content CXX)
include("${HOLM_LIBS}/content/imported.cmake")
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(content ${sources})
target_link_libraries(content PRIVATE holm::content holm::sdk Threads::Threads)
# It has no hot loop, and one unit parses the headers once.
target_compile_options(content PRIVATE -O1 -g1)
set_target_properties(content PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
