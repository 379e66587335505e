# The games are compiled here, once, and each test plays a copy.
set(built_games "${CMAKE_CURRENT_BINARY_DIR}/games")
set(build_games)
foreach(source "${CMAKE_CURRENT_SOURCE_DIR}/witness" "${PROJECT_SOURCE_DIR}/examples/shop")
  cmake_path(GET source FILENAME name)
  list(APPEND build_games COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/copy_game.sh" "${source}"
       "${built_games}/${name}" COMMAND holm -C "${built_games}/${name}" build)
endforeach()
add_custom_target(plugins_test_games ${build_games} VERBATIM)
add_dependencies(plugins_test_games holm)

holm_test(
  plugins_test
  SOURCES input_script_test.cpp input_test.cpp player_test.cpp shop_test.cpp
          witness_game.cpp ../tools/game_folder.cpp
  LIBRARIES holm_game holm_harness
  NEEDS plugins_test_games)
target_compile_definitions(
  plugins_test
  PRIVATE HOLM_PROGRAM="$<TARGET_FILE:holm>" HOLM_BUILT_GAMES="${built_games}"
          HOLM_SOURCE="${PROJECT_SOURCE_DIR}" HOLM_SPECIMEN="" HOLM_BOUNCING="")

holm_test(
  conditions_test
  SOURCES content/conditions_test.cpp
  LIBRARIES holm_content)
