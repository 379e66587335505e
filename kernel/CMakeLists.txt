# The world and the schedule, which know no gRPC and no processes.
add_library(
  holm_ecs SHARED
  schedule/clock.cpp
  schedule/composition.cpp
  schedule/event_search.cpp
  schedule/plan.cpp
  schedule/precedence.cpp
  schedule/start_hooks.cpp
  schedule/system.cpp
  world/browsing.cpp
  world/byte_queue.cpp
  world/column_store.cpp
  world/commands.cpp
  world/conversion.cpp
  world/entity_index.cpp
  world/feeds.cpp
  world/hash.cpp
  world/heap.cpp
  world/hierarchy.cpp
  world/range_allocator.cpp
  world/registry.cpp
  world/scene.cpp
  world/schema.cpp
  world/segment.cpp
  world/snapshot_loading.cpp
  world/snapshot_taking.cpp
  world/table.cpp
  world/value_layout.cpp
  world/value_text.cpp
  world/world.cpp
  world/world_bulk.cpp
  world/world_structure.cpp
  world/world_types.cpp
  world/write_audit.cpp)
add_library(holm::ecs ALIAS holm_ecs)
set_target_properties(holm_ecs PROPERTIES OUTPUT_NAME holm-ecs)
target_compile_options(holm_ecs PRIVATE -fno-semantic-interposition)
target_include_directories(holm_ecs PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(
  holm_ecs
  PUBLIC holm::layout absl::btree absl::flat_hash_map absl::status absl::statusor absl::strings
  PRIVATE absl::inlined_vector PkgConfig::xxhash Threads::Threads)

# The files that tools read too.
add_library(holm_files STATIC files/atomic_file.cpp files/capsule_file.cpp files/packed_file.cpp
                              files/save_file.cpp files/signature.cpp)
target_include_directories(holm_files PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(
  holm_files
  PUBLIC holm::proto absl::status absl::statusor absl::strings
  PRIVATE PkgConfig::zstd)

add_library(
  holm_kernel STATIC
  control/control.cpp
  files/recording.cpp
  files/trace.cpp
  host/active_time.cpp
  host/console.cpp
  host/game_folder.cpp
  host/grants.cpp
  host/interrupts.cpp
  host/logbook.cpp
  host/memory_watch.cpp
  host/plugin.cpp
  host/plugin_handshake.cpp
  host/process.cpp
  host/process_info.cpp
  host/server.cpp
  host/shortcut.cpp
  host/spawn.cpp
  host/warden.cpp
  host/wire.cpp
  runtime/audition.cpp
  runtime/bound_plan.cpp
  runtime/bound_plan_transactions.cpp
  runtime/bound_system.cpp
  runtime/capsule_replay.cpp
  runtime/capture.cpp
  runtime/declarations.cpp
  runtime/dispatcher.cpp
  runtime/dispatcher_capsules.cpp
  runtime/fallbacks.cpp
  runtime/frame_loop.cpp
  runtime/frame_source.cpp
  runtime/game.cpp
  runtime/game_control.cpp
  runtime/game_fallback.cpp
  runtime/game_start.cpp
  runtime/game_swap.cpp
  runtime/migration.cpp
  runtime/plan_report.cpp
  runtime/posts.cpp
  runtime/recorded_builds.cpp
  runtime/run_output.cpp
  runtime/runner.cpp
  runtime/runner_events.cpp
  runtime/runner_hooks.cpp
  runtime/runner_verify.cpp
  runtime/save_writer.cpp
  runtime/seat.cpp
  runtime/value_migration.cpp)
target_link_libraries(
  holm_kernel
  PUBLIC holm::ecs holm_files holm::proto Threads::Threads
  PRIVATE absl::cleanup absl::str_format gRPC::grpc++_reflection PkgConfig::xxhash)

add_executable(holm-kernel main.cpp)
target_link_libraries(holm-kernel PRIVATE holm_kernel absl::synchronization)
