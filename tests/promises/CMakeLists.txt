add_library(promises_trap OBJECT plugins/trap.cpp)
target_compile_options(promises_trap PRIVATE -O0)
target_include_directories(promises_trap PUBLIC "${PROJECT_SOURCE_DIR}")

set(plugins census clockwork colony gate market neighbour structure tally vet visitor)
foreach(plugin IN LISTS plugins)
  holm_test_plugin(promises_${plugin} plugins/${plugin}.cpp)
  target_link_libraries(promises_${plugin} PRIVATE promises_trap)
endforeach()
foreach(build 1 2 3)
  holm_test_plugin(promises_herd${build} plugins/herd.cpp)
  target_compile_definitions(promises_herd${build} PRIVATE BUILD=${build})
  target_link_libraries(promises_herd${build} PRIVATE promises_trap)
  list(APPEND plugins herd${build})
endforeach()
holm_test_plugin(promises_relay speed/relay.cpp)
holm_test_plugin(promises_mixer0 speed/mixer.cpp)
holm_test_plugin(promises_mixer1 speed/mixer.cpp)
target_compile_definitions(promises_mixer0 PRIVATE FIRST)
foreach(plugin relay mixer0 mixer1)
  target_link_libraries(promises_${plugin} PRIVATE promises_trap)
  list(APPEND plugins ${plugin})
endforeach()
list(TRANSFORM plugins PREPEND promises_)

# These link the protocol and no SDK.
add_library(promises_stream STATIC plugins/raw_stream.cpp)
target_link_libraries(promises_stream PUBLIC promises_trap holm::proto)
add_executable(promises_raw plugins/raw.cpp plugins/raw_handshake.cpp)
add_executable(promises_backend plugins/backend.cpp)
foreach(plugin promises_raw promises_backend)
  target_link_libraries(${plugin} PRIVATE promises_stream)
  set_target_properties(${plugin} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${holm_test_plugins}")
  list(APPEND plugins ${plugin})
endforeach()
set_property(TARGET promises_stream promises_raw promises_backend APPEND PROPERTY COMPILE_OPTIONS -O0)

add_library(promises_stuck_disk MODULE stuck_disk.cpp)

pkg_check_modules(jsoncpp REQUIRED IMPORTED_TARGET jsoncpp)
holm_test(
  promises_test
  SOURCES access_test.cpp calls_test.cpp capsule_test.cpp debugging_test.cpp determinism_test.cpp
          driven_game.cpp expectations.cpp hooks_test.cpp input_test.cpp lifetime_test.cpp
          migration_test.cpp panel.cpp recovery_test.cpp replay_test.cpp rigged_game.cpp
          rollback_test.cpp saves_test.cpp structure_test.cpp swap_test.cpp time_test.cpp
          speed/batches_test.cpp speed/spares_test.cpp speed/written_rows_test.cpp
  LIBRARIES holm_files holm_harness PkgConfig::jsoncpp
  NEEDS ${plugins} promises_stuck_disk)
target_compile_definitions(promises_test PRIVATE HOLM_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples"
                                                 HOLM_STUCK_DISK="$<TARGET_FILE:promises_stuck_disk>")
