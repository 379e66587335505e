// The benchmarks. Each checks what was computed, and throws if it is wrong.
#pragma once

#include "tests/benchmarks/harness/report.hpp"

namespace holm::benchmarks {

// ticks/
void compare_systems(Report& report);
void compare_mixed(Report& report);
void compare_move(Report& report);
void compare_seven(Report& report);
void compare_structure(Report& report);
void compare_archetypes(Report& report);
void compare_lookup(Report& report);
void scale_systems(Report& report);
void scale_plugins(Report& report);
void scale_archetypes(Report& report);
void scale_entities(Report& report);
void measure_memory(Report& report);
void time_empty_system(Report& report);
void time_emptied_archetypes(Report& report);
void time_sparse_writes(Report& report);
void time_strings(Report& report);
void time_rust(Report& report);
void time_python(Report& report);
void time_hour(Report& report);

// lifecycle/
void time_cpp_kills(Report& report);
void time_rust_kills(Report& report);
void time_python_kills(Report& report);
void time_saves(Report& report);
void time_swaps(Report& report);

// tools/
void time_build(Report& report);
void time_install(Report& report);
void time_editing(Report& report);
void time_check(Report& report);

}  // namespace holm::benchmarks
