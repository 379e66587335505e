cmake_minimum_required(VERSION 3.25)
project(renderer CXX)
include("${HOLM_LIBS}/gltf/imported.cmake")
include("${HOLM_LIBS}/text/imported.cmake")
include(shaders/shaders.cmake)
find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
pkg_check_modules(needs REQUIRED IMPORTED_TARGET fontconfig freetype2 pangoft2 sdl2 stb vulkan
                  wayland-client)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(renderer ${sources} ${shader_headers})
target_include_directories(renderer PRIVATE . "${PROJECT_BINARY_DIR}")
# Draco exports a copy of stb, so the real one goes first.
target_link_libraries(
  renderer PRIVATE PkgConfig::needs holm::gltf holm::text holm::sdk Threads::Threads glslang::glslang
                   glslang::SPIRV glslang::glslang-default-resource-limits)
target_compile_options(renderer PRIVATE -O2 -g1)

# A unit parses the headers once for all the sources of a few folders.
set_target_properties(renderer PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
  if(name MATCHES "^(loading|meshes|models)/")
    set(group meshes)
  elseif(name MATCHES "^(frame|gpu|passes|user_shaders)/")
    set(group passes)
  elseif(name MATCHES "^(scene/|window/|[^/]*$)")
    set(group plugin)
  else()
    set(group flat)
  endif()
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
