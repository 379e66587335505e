find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

add_custom_target(tests)
add_custom_target(benchmarks)

# holm_test(NAME SOURCES ... LIBRARIES ... NEEDS ...): one GoogleTest program. NEEDS are the targets
# that it starts as processes. Test code is not optimised, which halves its build time.
function(holm_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;NEEDS")
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  add_dependencies(tests ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(harness)
add_subdirectory(kernel)
add_subdirectory(plugin-sdk)
add_subdirectory(libs)
add_subdirectory(tools)
add_subdirectory(plugins)
add_subdirectory(promises)
add_subdirectory(benchmarks)
add_subdirectory(fuzz)

# The test of an installed Holm builds these. They are here for clang-tidy to find.
add_library(holm_users OBJECT EXCLUDE_FROM_ALL install/user/alone.cpp install/user/plugin.cpp)
set_target_properties(holm_users PROPERTIES UNITY_BUILD OFF)
target_link_libraries(holm_users PRIVATE holm::sdk holm::ecs)
