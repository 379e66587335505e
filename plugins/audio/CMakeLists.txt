cmake_minimum_required(VERSION 3.25)
project(audio CXX)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(mixer REQUIRED IMPORTED_TARGET SDL2_mixer)

add_executable(audio audio.cpp mixer.cpp playback.cpp)
target_link_libraries(audio PRIVATE holm::sdk PkgConfig::mixer Threads::Threads)
target_compile_options(audio PRIVATE -O1 -g1)
# One unit parses the headers once.
set_target_properties(audio PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
