cmake_minimum_required(VERSION 3.25)
project(renderer CXX)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(needs REQUIRED IMPORTED_TARGET fontconfig freetype2 pangoft2 sdl2 stb tinygltf vulkan wayland-client)
find_program(GLSLANG glslangValidator REQUIRED)

# shaders/mesh.vert becomes the array mesh_vert, in shaders/mesh.vert.h.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/shaders")
foreach(shader cull.comp mesh.vert mesh.frag shadow.frag quad.vert quad.frag sky.vert sky.frag)
  string(REPLACE . _ array ${shader})
  add_custom_command(
    OUTPUT shaders/${shader}.h
    COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 --vn ${array} -o shaders/${shader}.h
            "${PROJECT_SOURCE_DIR}/shaders/${shader}"
    DEPENDS shaders/${shader} shaders/frame.glsl shaders/part.glsl
    VERBATIM)
  list(APPEND shaders shaders/${shader}.h)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp drawing/*.cpp gpu/*.cpp loading/*.cpp text/*.cpp window/*.cpp)
add_executable(renderer ${sources} ${shaders})
target_include_directories(renderer PRIVATE . "${PROJECT_BINARY_DIR}")
target_link_libraries(renderer PRIVATE holm::sdk PkgConfig::needs Threads::Threads)
target_compile_options(renderer PRIVATE -O2 -g1)
# A unit parses the headers once for all its sources.
set_target_properties(renderer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)
