cmake_minimum_required(VERSION 3.25)
project(net CXX)
include("${HOLM_LIBS}/text/imported.cmake")
find_package(PkgConfig REQUIRED)
pkg_check_modules(wire REQUIRED IMPORTED_TARGET grpc++ protobuf libcrypto re2 absl_strings)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

set(generated "${CMAKE_CURRENT_BINARY_DIR}/net.pb.cc" "${CMAKE_CURRENT_BINARY_DIR}/net.grpc.pb.cc")
add_custom_command(
  OUTPUT ${generated}
  COMMAND "${PROTOC}" "-I${CMAKE_CURRENT_SOURCE_DIR}" --cpp_out=. --grpc_out=.
          "--plugin=protoc-gen-grpc=${GRPC_PLUGIN}" net.proto
  DEPENDS net.proto
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp client/*.cpp protocol/*.cpp server/*.cpp)
add_executable(net ${sources} ${generated})
target_include_directories(net PRIVATE .)
target_include_directories(net SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(net PRIVATE holm::sdk holm::text PkgConfig::wire)
target_compile_options(net PRIVATE -O1 -g1)
# One unit parses the headers once.
set_target_properties(net PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
