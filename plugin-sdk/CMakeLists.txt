# GCC ships libbacktrace in a folder of its own, beside headers that no other compiler may see.
file(GLOB gcc_folders "/usr/lib/gcc/*/*")
list(SORT gcc_folders COMPARE NATURAL ORDER DESCENDING)
find_library(HOLM_BACKTRACE_LIBRARY backtrace HINTS ${gcc_folders} REQUIRED)
find_file(HOLM_BACKTRACE_HEADER backtrace.h HINTS ${gcc_folders} PATH_SUFFIXES include REQUIRED)
configure_file("${HOLM_BACKTRACE_HEADER}" libbacktrace/backtrace.h COPYONLY)

add_library(
  holm_sdk SHARED
  src/data/heap.cpp
  src/data/list.cpp
  src/data/packing.cpp
  src/data/post_heap.cpp
  src/data/registry.cpp
  src/data/shape.cpp
  src/data/string.cpp
  src/data/type.cpp
  src/data/type_names.cpp
  src/process/backend.cpp
  src/process/batch_runner.cpp
  src/process/catalogue.cpp
  src/process/client.cpp
  src/process/connection.cpp
  src/process/crash.cpp
  src/process/failure.cpp
  src/process/globals.cpp
  src/process/pipes.cpp
  src/process/posts.cpp
  src/process/run.cpp
  src/process/runner.cpp
  src/process/spare.cpp
  src/process/segments.cpp
  src/process/status.cpp
  src/system/context.cpp
  src/system/declaration.cpp
  src/system/period.cpp
  src/system/plugin.cpp
  src/system/saved_state.cpp
  src/system/system.cpp
  src/testing/game.cpp
  src/testing/kernel.cpp
  src/world/answer.cpp
  src/world/ask.cpp
  src/world/bound_query.cpp
  src/world/commands.cpp
  src/world/events.cpp
  src/world/parallel.cpp
  src/world/recorder.cpp
  src/world/thread_pool.cpp
  src/world/transaction.cpp
  src/world/untyped_ask.cpp
  src/world/untyped_events.cpp
  src/world/untyped_query.cpp
  src/world/value.cpp
  src/world/values.cpp)
add_library(holm::sdk ALIAS holm_sdk)
set_target_properties(holm_sdk PROPERTIES OUTPUT_NAME holm-sdk VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(holm_sdk PUBLIC cxx_std_20)
target_compile_options(holm_sdk PRIVATE -fno-semantic-interposition INTERFACE -ffp-contract=off)
target_include_directories(holm_sdk PUBLIC include PRIVATE src)
target_include_directories(holm_sdk SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/libbacktrace")
# A sanitizer's own functions come with the program.
target_link_options(holm_sdk PRIVATE $<$<NOT:$<CONFIG:Fuzz>>:LINKER:--no-undefined>
                    LINKER:--exclude-libs,ALL)
target_link_libraries(
  holm_sdk
  PUBLIC holm::layout
  PRIVATE holm::proto absl::demangle_internal absl::strings absl::synchronization Boost::headers
          Threads::Threads "${HOLM_BACKTRACE_LIBRARY}")
