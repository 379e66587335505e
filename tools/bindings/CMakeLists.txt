add_library(holm_bindings STATIC cpp_header.cpp cpp_literals.cpp cpp_names.cpp layouts.cpp
                                 python_modules.cpp rust_crate.cpp rust_names.cpp)
target_include_directories(holm_bindings PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_bindings PUBLIC holm::proto PRIVATE absl::strings)
