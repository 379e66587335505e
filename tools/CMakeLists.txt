# Each folder includes only libs/ and the folders before it in this order:
#
#   os, bindings, live, game, resolve, fetch, content, building, prepare, plan, watch, scaffold,
#   debug, export, editor, cli
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
find_package(CLI11 CONFIG REQUIRED)

add_compile_options(${holm_least_optimised})

# A library of all the sources under a folder. The other arguments are for target_link_libraries().
function(holm_tool_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} ${ARGN})
endfunction()

# Most of a unit's time goes to its headers, and few folders have more sources than this.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 13)

holm_tool_library(holm_os os PUBLIC holm::proto absl::strings PRIVATE PkgConfig::xxhash)
file(RELATIVE_PATH source_from_programs "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${PROJECT_SOURCE_DIR}")
set_property(
  SOURCE os/installation.cpp
  PROPERTY COMPILE_DEFINITIONS HOLM_SOURCE="${PROJECT_SOURCE_DIR}"
           HOLM_SOURCE_FROM_PROGRAMS="${source_from_programs}")

holm_tool_library(holm_bindings bindings PUBLIC holm::proto PRIVATE absl::strings)
holm_tool_library(holm_live live PUBLIC holm_os PRIVATE absl::synchronization)
holm_tool_library(holm_game game PUBLIC holm_os holm_text
                  PRIVATE absl::time PkgConfig::tomlplusplus)
# Scenes can be large.
target_compile_options(holm_game PRIVATE ${holm_less_optimised})
holm_tool_library(holm_resolve resolve PUBLIC holm_content holm_game PRIVATE PkgConfig::xxhash)
target_compile_options(holm_resolve PRIVATE ${holm_less_optimised})
holm_tool_library(holm_fetch fetch PUBLIC holm_resolve)
holm_tool_library(holm_game_content content PUBLIC holm_resolve PRIVATE holm_bindings)
holm_tool_library(holm_building building PUBLIC holm_game_content holm_polling
                  PRIVATE holm_bindings absl::str_format Threads::Threads)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
holm_tool_library(holm_prepare prepare PUBLIC holm_building holm_fetch
                  PRIVATE holm_gltf holm_tiled PkgConfig::stb)
holm_tool_library(holm_plan plan PUBLIC holm_prepare PRIVATE absl::str_format)
holm_tool_library(holm_watch watch PUBLIC holm_prepare)
holm_tool_library(holm_debug debug PUBLIC holm_prepare PRIVATE holm_files)
holm_tool_library(holm_export export PUBLIC holm_prepare)

# Its templates/ has sources too.
add_library(holm_scaffold STATIC scaffold/plugin_list.cpp scaffold/scaffold.cpp)
target_link_libraries(
  holm_scaffold
  PUBLIC holm_resolve
  PRIVATE holm_bindings PkgConfig::tomlplusplus)

pkg_check_modules(web REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)
holm_tool_library(holm_editor editor/server PUBLIC holm_content holm_game holm_polling
                  PRIVATE holm_live PkgConfig::web)
# So can collections.
target_compile_options(holm_editor PRIVATE ${holm_less_optimised})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(holm ${sources})
target_link_libraries(holm PRIVATE holm_debug holm_editor holm_export holm_live holm_plan holm_scaffold
                                   holm_watch absl::str_format CLI11::CLI11)
add_dependencies(holm holm-kernel holm_python holm_sdk)
# Optimising CLI11 takes many seconds and saves microseconds.
set_source_files_properties(
  cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
                                  COMPILE_DEFINITIONS HOLM_VERSION="${PROJECT_VERSION}")
