# What `holm build` compiles a plugin with. holm_bench fails if the two differ.
set(plugin_flags -std=c++20 -O3 -g -ffp-contract=off -fno-math-errno -Wall -pipe -pthread)
list(JOIN plugin_flags " " plugin_flags_text)
set(plain_loops workloads/plain_loop.cpp workloads/plain_mixed_game.cpp)
set_source_files_properties(${plain_loops} PROPERTIES COMPILE_OPTIONS "${plugin_flags}")

add_executable(
  holm_bench
  harness/bare_stream.cpp
  harness/built_package.cpp
  harness/command.cpp
  harness/embedded_game.cpp
  harness/holm_engine.cpp
  harness/measurement.cpp
  harness/peer_engine.cpp
  harness/process_tree.cpp
  harness/report.cpp
  lifecycle/kills.cpp
  lifecycle/saves.cpp
  lifecycle/swaps.cpp
  main.cpp
  ticks/hour.cpp
  ticks/languages.cpp
  ticks/overhead.cpp
  ticks/peers.cpp
  ticks/scaling.cpp
  tools/build.cpp
  tools/checking.cpp
  tools/editing.cpp
  ${plain_loops})
# Beside `holm`, so that it finds the rest of Holm in the same way.
set_target_properties(holm_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_definitions(
  holm_bench PRIVATE HOLM_PLUGIN_FLAGS="${plugin_flags_text}" HOLM_SOURCE="${PROJECT_SOURCE_DIR}"
                     HOLM_SDK_LIBRARY="$<TARGET_FILE:holm_sdk>")
target_link_libraries(holm_bench PRIVATE holm_harness holm_kernel holm_prepare absl::str_format
                                         absl::synchronization)
add_dependencies(holm_bench holm promises_clockwork)
add_dependencies(benchmarks holm_bench)

function(bench_plugin name source)
  holm_test_plugin(bench_${name} plugins/${source}.cpp)
  set_source_files_properties(plugins/${source}.cpp PROPERTIES COMPILE_OPTIONS "${plugin_flags}")
  add_dependencies(holm_bench bench_${name})
endfunction()

foreach(source counters migrated mixed scenarios workloads)
  bench_plugin(${source} ${source})
endforeach()
# See plugins/shared_types.hpp.
foreach(source counters mixed workloads)
  bench_plugin(${source}_first ${source})
  target_compile_definitions(bench_${source}_first PRIVATE FIRST)
endforeach()

# Never built, since the benchmarks have `holm` build it. It gives clang-tidy the flags.
holm_test_plugin(bench_package packages/cpp/bench.cpp)
