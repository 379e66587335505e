# What `holm build` compiles a plugin with. holm_bench fails if the two differ.
set(plugin_flags -std=c++20 -O3 -g -ffp-contract=off -fno-math-errno -Wall -pipe -pthread)
list(JOIN plugin_flags " " plugin_flags_text)

foreach(plugin motion reformed rival trials)
  holm_test_plugin(bench_${plugin} plugins/${plugin}.cpp)
endforeach()
holm_test_plugin(bench_first_rival plugins/rival.cpp)
target_compile_definitions(bench_first_rival PRIVATE FIRST)
set_source_files_properties(
  plain_loop.cpp plugins/motion.cpp plugins/reformed.cpp plugins/rival.cpp plugins/trials.cpp
  PROPERTIES COMPILE_OPTIONS "${plugin_flags}")

# Never built, since the benchmarks have `holm` build it. It gives clang-tidy the flags.
holm_test_plugin(bench_package packages/cpp/bench.cpp)

add_executable(
  holm_bench
  bare_stream.cpp
  build.cpp
  built_package.cpp
  checking.cpp
  command.cpp
  contender.cpp
  editing.cpp
  embedded_game.cpp
  growth.cpp
  hour.cpp
  languages.cpp
  main.cpp
  measurement.cpp
  peers.cpp
  plain_loop.cpp
  saves.cpp
  swaps.cpp
  ticks.cpp)
# Beside `holm`, so that it finds the rest of Holm in the same way.
set_target_properties(holm_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_definitions(
  holm_bench PRIVATE HOLM_PLUGIN_FLAGS="${plugin_flags_text}" HOLM_SOURCE="${PROJECT_SOURCE_DIR}"
                     HOLM_SDK_LIBRARY="$<TARGET_FILE:holm_sdk>")
target_link_libraries(holm_bench PRIVATE holm_harness holm_kernel holm_prepare absl::str_format
                                         absl::synchronization)
add_dependencies(holm_bench holm bench_motion bench_reformed bench_rival bench_first_rival
                 bench_trials promises_clockwork)
add_dependencies(benchmarks holm_bench)
