add_library(holm_layout INTERFACE)
add_library(holm::layout ALIAS holm_layout)
target_include_directories(holm_layout INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
set(messages types systems snapshot frame plugin plan spec control game files capsule)
set(services plugin control)

list(TRANSFORM messages REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/holm/v1/\\1.proto"
     OUTPUT_VARIABLE protos)
list(TRANSFORM messages REPLACE "(.+)" "${generated}/holm/v1/\\1.pb.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM services REPLACE "(.+)" "${generated}/holm/v1/\\1.grpc.pb.cc" OUTPUT_VARIABLE stubs)
list(APPEND sources ${stubs})
list(TRANSFORM sources REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc --experimental_allow_proto3_optional "-I${CMAKE_CURRENT_SOURCE_DIR}"
          "--cpp_out=${generated}" "--grpc_out=${generated}"
          "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>" ${protos}
  DEPENDS ${protos}
  COMMENT "Generating the protocol"
  VERBATIM)
add_custom_target(holm_proto_headers DEPENDS ${headers})

# Shared, since protobuf refuses a process that registers one .proto file twice.
add_library(holm_proto SHARED ${sources})
add_library(holm::proto ALIAS holm_proto)
add_dependencies(holm_proto holm_proto_headers)
set_target_properties(holm_proto PROPERTIES OUTPUT_NAME holm-proto EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(holm_proto PRIVATE -w -fno-semantic-interposition)
target_include_directories(holm_proto SYSTEM PUBLIC "${generated}")
target_link_libraries(holm_proto PUBLIC holm::layout protobuf::libprotobuf gRPC::grpc++)

# A tick reads and writes none of these messages.
set(rare capsule control control.grpc game plan spec)
list(TRANSFORM rare REPLACE "(.+)" "${generated}/holm/v1/\\1.pb.cc")
set_property(SOURCE ${rare} PROPERTY COMPILE_OPTIONS ${holm_least_optimised})
