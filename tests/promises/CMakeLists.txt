add_library(promises_trap OBJECT plugins/trap.cpp)
target_compile_options(promises_trap PRIVATE -O0)
target_include_directories(promises_trap PUBLIC "${PROJECT_SOURCE_DIR}")

set(plugins colony gate neighbour structure tally visitor)
foreach(plugin IN LISTS plugins)
  holm_test_plugin(promises_${plugin} plugins/${plugin}.cpp)
  target_link_libraries(promises_${plugin} PRIVATE promises_trap)
endforeach()
list(TRANSFORM plugins PREPEND promises_)

# It links the protocol and no SDK.
add_executable(promises_raw plugins/raw.cpp plugins/raw_handshake.cpp plugins/raw_stream.cpp)
target_compile_options(promises_raw PRIVATE -O0)
target_link_libraries(promises_raw PRIVATE promises_trap holm::proto)
set_target_properties(promises_raw PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${holm_test_plugins}")

holm_test(
  promises_test
  SOURCES access_test.cpp determinism_test.cpp expectations.cpp lifetime_test.cpp recovery_test.cpp
          rigged_game.cpp rollback_test.cpp structure_test.cpp
  LIBRARIES holm_harness
  NEEDS ${plugins} promises_raw)
