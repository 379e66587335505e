# ./dev fuzz builds this in a folder of its own, with Clang and the sanitizers for all the code.
add_executable(
  holm_fuzz
  conditions.cpp
  files.cpp
  handshakes.cpp
  main.cpp
  models.cpp
  network.cpp
  posts.cpp
  replies.cpp
  worlds.cpp
  ../kernel/world/audit.cpp
  ../kernel/world/sample_world.cpp
  ../libs/gltf_sample.cpp
  "${PROJECT_SOURCE_DIR}/plugins/net/protocol/codec.cpp")
set_source_files_properties(
  ../kernel/world/audit.cpp ../kernel/world/sample_world.cpp ../libs/gltf_sample.cpp
  "${PROJECT_SOURCE_DIR}/plugins/net/protocol/codec.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(holm_fuzz PRIVATE HOLM_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_fuzz PRIVATE holm_content holm_gltf holm_kernel holm::sdk PkgConfig::zstd
                                        draco meshoptimizer)
target_link_options(holm_fuzz PRIVATE -fsanitize=fuzzer)
