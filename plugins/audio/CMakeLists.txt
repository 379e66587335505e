cmake_minimum_required(VERSION 3.25)
project(audio CXX)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(sound REQUIRED IMPORTED_TARGET openal sndfile alsa)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(audio ${sources})
target_link_libraries(audio PRIVATE holm::sdk PkgConfig::sound Threads::Threads)
target_compile_definitions(audio PRIVATE AL_ALEXT_PROTOTYPES)
target_compile_options(audio PRIVATE -O1 -g1)
# One unit parses the headers once.
set_target_properties(audio PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
