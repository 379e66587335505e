holm_test_plugin(specimen specimen.cpp)

holm_test(
  tools_test
  SOURCES game_folder.cpp
          editor/json_edit_test.cpp
          game/json_file_test.cpp
          game/sample_types.cpp
          game/scene_test.cpp
          game/typed_values_test.cpp
          resolve/presets_test.cpp
          resolve/resolve_test.cpp
          prepare/scene_library_test.cpp
          resolve/solver_test.cpp
          resolve/version_test.cpp
          cli/build_test.cpp
          cli/plan_test.cpp
          cli/run_test.cpp
  LIBRARIES holm_editor holm_prepare holm_harness rapidcheck
  NEEDS holm specimen)
target_compile_definitions(
  tools_test
  PRIVATE HOLM_PROGRAM="$<TARGET_FILE:holm>" HOLM_SPECIMEN="$<TARGET_FILE:specimen>"
          HOLM_SHIPPED="${PROJECT_SOURCE_DIR}/plugins"
          HOLM_BOUNCING="${CMAKE_CURRENT_SOURCE_DIR}/bouncing")
