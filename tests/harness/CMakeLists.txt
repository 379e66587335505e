set(holm_test_plugins "${PROJECT_BINARY_DIR}/tests/plugins" CACHE INTERNAL "Where tests find plugins")

add_library(holm_harness STATIC control.cpp game_spec.cpp kernel.cpp process.cpp snapshot.cpp
                                temporary_folder.cpp)
target_compile_options(holm_harness PRIVATE -O0)
target_compile_definitions(holm_harness PRIVATE HOLM_KERNEL="$<TARGET_FILE:holm-kernel>"
                                                HOLM_TEST_PLUGINS="${holm_test_plugins}")
target_include_directories(holm_harness PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_harness PUBLIC holm::proto)
add_dependencies(holm_harness holm-kernel)

# holm_test_plugin(NAME SOURCE...): a plugin that a test starts with add_plugin(game, package, NAME).
# Name it in the test's NEEDS.
function(holm_test_plugin name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE holm::sdk)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${holm_test_plugins}")
endfunction()
