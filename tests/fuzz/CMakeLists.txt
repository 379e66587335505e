# ./dev fuzz builds this in a folder of its own, with Clang and the sanitizers for all the code.
add_executable(
  holm_fuzz readers.cpp ../kernel/world/audit.cpp ../kernel/world/sample_world.cpp
            "${PROJECT_SOURCE_DIR}/plugins/net/codec.cpp")
set_target_properties(holm_fuzz PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(holm_fuzz PRIVATE HOLM_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_fuzz PRIVATE holm_content holm_kernel holm::sdk PkgConfig::zstd)
target_link_options(holm_fuzz PRIVATE -fsanitize=fuzzer)
