# What `holm build` compiles a plugin with. holm_bench fails if the two differ.
set(plugin_flags -std=c++20 -O3 -g -ffp-contract=off -fno-math-errno -Wall -pipe -pthread)
list(JOIN plugin_flags " " plugin_flags_text)

foreach(plugin motion trials)
  holm_test_plugin(bench_${plugin} plugins/${plugin}.cpp)
endforeach()
set_source_files_properties(plain_loop.cpp plugins/motion.cpp plugins/trials.cpp
                            PROPERTIES COMPILE_OPTIONS "${plugin_flags}")

add_executable(holm_bench bare_stream.cpp build.cpp hour.cpp main.cpp measurement.cpp
                          plain_loop.cpp saves.cpp ticks.cpp)
target_compile_definitions(
  holm_bench PRIVATE HOLM_PLUGIN_FLAGS="${plugin_flags_text}" HOLM_SOURCE="${PROJECT_SOURCE_DIR}"
                     HOLM_SDK_LIBRARY="$<TARGET_FILE:holm_sdk>")
target_link_libraries(holm_bench PRIVATE holm_harness holm_kernel holm_packages absl::str_format
                                         absl::synchronization)
add_dependencies(holm_bench bench_motion bench_trials promises_clockwork)
add_dependencies(benchmarks holm_bench)
