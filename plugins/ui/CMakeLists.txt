cmake_minimum_required(VERSION 3.25)
project(ui CXX)

add_executable(ui bindings.cpp buttons.cpp drawing.cpp input_capture.cpp layout.cpp page.cpp plugin_watch.cpp presses.cpp
                  ui.cpp views.cpp)
target_link_libraries(ui PRIVATE holm::sdk)
# It has no hot loop, and one unit parses the headers once.
target_compile_options(ui PRIVATE -O1 -g1)
set_target_properties(ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
