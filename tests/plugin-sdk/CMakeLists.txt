holm_test_plugin(sdk_scenarios scenarios/effects.cpp scenarios/queries.cpp scenarios/scenario.cpp)
holm_test_plugin(sdk_composition scenarios/calls.cpp scenarios/outside.cpp scenarios/scenario.cpp
                 scenarios/timing.cpp)
foreach(step IN ITEMS 1 2 3)
  holm_test_plugin(sdk_rain_${step} lifecycle/rain_${step}.cpp)
endforeach()
holm_test_plugin(sdk_manual manual.cpp)

# The files in samples/ need generated headers, so the tests themselves compile them. This target is
# never built: it gives clang-tidy the flags of those that can do without.
add_library(
  sdk_samples OBJECT samples/armoury.cpp samples/bank.cpp samples/motion.cpp samples/tavern.cpp
                     samples/twins.cpp ../conformance/ancestor/ancestor.cpp)
target_link_libraries(sdk_samples PRIVATE holm::sdk)
set_target_properties(sdk_samples PROPERTIES UNITY_BUILD OFF)

holm_test(
  sdk_test
  SOURCES compiler_test.cpp composition_test.cpp scenario_test.cpp
  LIBRARIES holm_bindings holm_harness
  NEEDS sdk_composition sdk_manual sdk_rain_1 sdk_rain_2 sdk_rain_3 sdk_scenarios)
target_compile_definitions(
  sdk_test
  PRIVATE HOLM_SOURCE="${PROJECT_SOURCE_DIR}" HOLM_COMPILER="${CMAKE_CXX_COMPILER}"
          HOLM_LIBRARIES="$<TARGET_FILE_DIR:holm_sdk>")

holm_test(sdk_layout_test SOURCES abi_test.cpp layout_test.cpp LIBRARIES holm::sdk PkgConfig::jsoncpp)
target_compile_definitions(sdk_layout_test PRIVATE HOLM_SOURCE="${PROJECT_SOURCE_DIR}")
