cmake_minimum_required(VERSION 3.25)
project(physics CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

add_executable(physics character_controller.cpp contacts.cpp physics.cpp physics_object.cpp
                       physics_world.cpp queries.cpp validation.cpp)
target_link_libraries(physics PRIVATE holm::sdk PkgConfig::bullet)
target_compile_options(physics PRIVATE -O2 -g1)
# One unit parses the headers once.
set_target_properties(physics PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
