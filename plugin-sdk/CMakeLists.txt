# GCC ships libbacktrace in a folder of its own, beside headers that no other compiler may see.
file(GLOB gcc_folders "/usr/lib/gcc/*/*")
list(SORT gcc_folders COMPARE NATURAL ORDER DESCENDING)
find_library(HOLM_BACKTRACE_LIBRARY backtrace HINTS ${gcc_folders} REQUIRED)
find_file(HOLM_BACKTRACE_HEADER backtrace.h HINTS ${gcc_folders} PATH_SUFFIXES include REQUIRED)
configure_file("${HOLM_BACKTRACE_HEADER}" libbacktrace/backtrace.h COPYONLY)

add_library(
  holm_sdk SHARED
  src/backend.cpp
  src/bound_query.cpp
  src/catalogue.cpp
  src/client.cpp
  src/crash_report.cpp
  src/declaration.cpp
  src/failure.cpp
  src/hello.cpp
  src/link.cpp
  src/list.cpp
  src/local_heap.cpp
  src/packing.cpp
  src/parallel.cpp
  src/period.cpp
  src/plugin.cpp
  src/post_heap.cpp
  src/posts.cpp
  src/recorder.cpp
  src/registry.cpp
  src/run.cpp
  src/run_requests.cpp
  src/runner.cpp
  src/saved_state.cpp
  src/segments.cpp
  src/shortcut.cpp
  src/system.cpp
  src/test_game.cpp
  src/test_kernel.cpp
  src/thread_pool.cpp
  src/type.cpp
  src/type_names.cpp
  src/untyped_changes.cpp
  src/untyped_query.cpp
  src/value.cpp
  src/values.cpp)
add_library(holm::sdk ALIAS holm_sdk)
set_target_properties(holm_sdk PROPERTIES OUTPUT_NAME holm-sdk VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(holm_sdk PUBLIC cxx_std_20)
target_compile_options(holm_sdk PRIVATE -fno-semantic-interposition INTERFACE -ffp-contract=off)
target_include_directories(holm_sdk PUBLIC include)
target_include_directories(holm_sdk SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/libbacktrace")
# A sanitizer's own functions come with the program.
target_link_options(holm_sdk PRIVATE $<$<NOT:$<CONFIG:Fuzz>>:LINKER:--no-undefined>
                    LINKER:--exclude-libs,ALL)
target_link_libraries(
  holm_sdk
  PUBLIC holm::layout
  PRIVATE holm::proto absl::demangle_internal absl::strings absl::synchronization Boost::headers
          Threads::Threads "${HOLM_BACKTRACE_LIBRARY}")
