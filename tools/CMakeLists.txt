# Dependencies point one way: os <- game <- packages <- plan <- cli.
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
find_package(CLI11 CONFIG REQUIRED)

add_subdirectory(bindings)

add_library(holm_os STATIC os/consultation.cpp os/file.cpp os/installation.cpp
                           os/kernel_process.cpp os/output_file.cpp os/process.cpp)
target_include_directories(holm_os PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_os PUBLIC holm::proto absl::strings)
file(RELATIVE_PATH source_from_programs "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${PROJECT_SOURCE_DIR}")
set_property(
  SOURCE os/installation.cpp
  PROPERTY COMPILE_DEFINITIONS HOLM_SOURCE="${PROJECT_SOURCE_DIR}"
           HOLM_SOURCE_FROM_PROGRAMS="${source_from_programs}")

add_library(
  holm_game STATIC
  game/game_file.cpp
  game/git_source.cpp
  game/input_script.cpp
  game/input_script_posts.cpp
  game/json_file.cpp
  game/mistakes.cpp
  game/options.cpp
  game/scene_assembly.cpp
  game/scene_reader.cpp
  game/scene_writer.cpp
  game/settings.cpp
  game/stages.cpp
  game/system_changes.cpp
  game/text_file.cpp
  game/type_names.cpp
  game/typed_values.cpp
  game/value_copy.cpp
  game/value_reader.cpp)
target_link_libraries(
  holm_game
  PUBLIC holm_content holm_os PkgConfig::jsoncpp
  PRIVATE holm::ecs absl::time Boost::headers PkgConfig::tomlplusplus)

add_library(
  holm_packages STATIC
  content/content_layout.cpp
  content/content_size.cpp
  content/content_types.cpp
  content/game_check.cpp
  content/game_content.cpp
  content/promises.cpp
  content/schema_copy.cpp
  content/shapes.cpp
  packages/build_store.cpp
  packages/builder.cpp
  packages/cmake_recipe.cpp
  packages/command_recipe.cpp
  packages/compile_commands.cpp
  packages/cpp_objects.cpp
  packages/cpp_recipe.cpp
  packages/cpp_sdk_recipe.cpp
  packages/digest.cpp
  packages/exported_game.cpp
  packages/folders.cpp
  packages/game_wants.cpp
  packages/git_checkouts.cpp
  packages/install.cpp
  packages/lock.cpp
  packages/manifest.cpp
  packages/name_precedence.cpp
  packages/offers.cpp
  packages/package_builder.cpp
  packages/presets.cpp
  packages/python_environment.cpp
  packages/python_recipe.cpp
  packages/ready_game.cpp
  packages/recipe.cpp
  packages/registry.cpp
  packages/resolve.cpp
  packages/rust_recipe.cpp
  packages/rust_report.cpp
  packages/rust_workspace.cpp
  packages/scene_library.cpp
  packages/solver.cpp
  packages/standbys.cpp
  packages/toolchain.cpp
  packages/unmet_wants.cpp
  packages/version.cpp
  packages/workshop.cpp)
target_link_libraries(
  holm_packages
  PUBLIC holm_game
  PRIVATE holm_bindings absl::str_format PkgConfig::patterns PkgConfig::xxhash Threads::Threads)

add_library(holm_plan STATIC plan/dot.cpp plan/json.cpp plan/outline.cpp plan/text.cpp
                             plan/tree.cpp)
target_link_libraries(
  holm_plan
  PUBLIC holm_packages
  PRIVATE absl::str_format)

add_library(holm_live STATIC live/control_client.cpp live/run_record.cpp)
target_link_libraries(
  holm_live
  PUBLIC holm_os
  PRIVATE absl::synchronization)

add_subdirectory(editor/server)

add_library(holm_watch STATIC watch/file_watcher.cpp watch/footprint.cpp watch/live_scenes.cpp)
target_link_libraries(holm_watch PUBLIC holm_packages)

add_library(holm_scaffold STATIC scaffold/plugin_list.cpp scaffold/scaffold.cpp)
target_link_libraries(
  holm_scaffold
  PUBLIC holm_packages
  PRIVATE holm_bindings PkgConfig::tomlplusplus)

add_library(holm_debug STATIC debug/debugger.cpp debug/foreground.cpp debug/opened_capsule.cpp
                              debug/test_game.cpp)
target_link_libraries(
  holm_debug
  PUBLIC holm_packages
  PRIVATE holm_files)

add_library(holm_export STATIC export/export.cpp export/libraries.cpp export/runtime.cpp)
target_link_libraries(
  holm_export
  PUBLIC holm_packages
  PRIVATE PkgConfig::patterns)

add_executable(
  holm
  cli/command_line.cpp
  cli/content_commands.cpp
  cli/control.cpp
  cli/control_commands.cpp
  cli/debug_commands.cpp
  cli/editor_commands.cpp
  cli/external.cpp
  cli/install_text.cpp
  cli/main.cpp
  cli/manual_call.cpp
  cli/network_role.cpp
  cli/new_commands.cpp
  cli/package_commands.cpp
  cli/play.cpp
  cli/play_commands.cpp
  cli/replay.cpp
  cli/run_files.cpp
  cli/signal_relay.cpp
  cli/status_text.cpp
  cli/test_commands.cpp
  cli/watch.cpp
  cli/watch_report.cpp)
target_link_libraries(holm PRIVATE holm_debug holm_editor holm_export holm_live holm_plan holm_scaffold
                                   holm_watch absl::str_format CLI11::CLI11 PkgConfig::patterns)
add_dependencies(holm holm-kernel holm_python holm_sdk)
# Optimising CLI11 takes many seconds and saves microseconds.
set_source_files_properties(
  cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
                                  COMPILE_DEFINITIONS HOLM_VERSION="${PROJECT_VERSION}")
