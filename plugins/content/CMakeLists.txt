cmake_minimum_required(VERSION 3.25)
project(content CXX)
include(../../libs/content/prebuilt.cmake)
find_package(Threads REQUIRED)

add_executable(
  content
  actions.cpp
  collections.cpp
  content.cpp
  effect_lists.cpp
  effects.cpp
  filling.cpp
  id_changes.cpp
  judge.cpp
  origin.cpp
  reloader.cpp
  stored_ids.cpp)
target_link_libraries(content PRIVATE holm::content holm::sdk Threads::Threads)
# It has no hot loop, and one unit parses the headers once.
target_compile_options(content PRIVATE -O1 -g1)
set_target_properties(content PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
