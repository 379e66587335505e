# find_package(Holm) gives holm::sdk, for a plugin, and holm::ecs, the world and the schedule alone.
if(TARGET holm::sdk)
  return()
endif()
include(CMakeFindDependencyMacro)
find_dependency(absl CONFIG)
get_filename_component(holm_home "${CMAKE_CURRENT_LIST_DIR}/../../holm" REALPATH)

foreach(holm_part ecs sdk)
  add_library(holm::${holm_part} SHARED IMPORTED)
  set_target_properties(holm::${holm_part}
                        PROPERTIES IMPORTED_LOCATION "${holm_home}/lib/libholm-${holm_part}.so")
  target_compile_features(holm::${holm_part} INTERFACE cxx_std_20)
  target_compile_options(holm::${holm_part} INTERFACE -ffp-contract=off)
  target_include_directories(holm::${holm_part} INTERFACE "${holm_home}/source/proto")
endforeach()
target_include_directories(holm::sdk INTERFACE "${holm_home}/source/plugin-sdk/include")
target_include_directories(holm::ecs INTERFACE "${holm_home}/source")
target_link_libraries(holm::ecs INTERFACE absl::btree absl::flat_hash_map absl::status absl::statusor
                      absl::strings)
