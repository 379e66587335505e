# Sets `sources` to those of the named folders.
macro(sources_of)
  set(patterns ${ARGN})
  list(TRANSFORM patterns APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
endmacro()

# The world and the schedule, which know no gRPC, and the system calls below them.
sources_of(os world schedule)
add_library(holm_ecs SHARED ${sources})
add_library(holm::ecs ALIAS holm_ecs)
set_target_properties(holm_ecs PROPERTIES OUTPUT_NAME holm-ecs)
target_compile_options(holm_ecs PRIVATE -fno-semantic-interposition)
target_include_directories(holm_ecs PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(
  holm_ecs
  PUBLIC holm::layout absl::btree absl::flat_hash_map absl::status absl::statusor absl::strings
  PRIVATE absl::cleanup absl::inlined_vector PkgConfig::xxhash Threads::Threads)

# The files that tools read too.
sources_of(files)
add_library(holm_files STATIC ${sources})
target_link_libraries(
  holm_files
  PUBLIC holm::ecs holm::proto
  PRIVATE absl::str_format PkgConfig::xxhash PkgConfig::zstd)

sources_of(transport host execute swap game debug control)
add_library(holm_kernel STATIC ${sources})
target_link_libraries(
  holm_kernel
  PUBLIC holm_files Threads::Threads
  PRIVATE absl::cleanup absl::str_format gRPC::grpc++_reflection PkgConfig::xxhash)

add_executable(holm-kernel main.cpp)
target_link_libraries(holm-kernel PRIVATE holm_kernel absl::synchronization)
