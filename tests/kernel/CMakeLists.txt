# These tests run on a second build of holm::ecs, under AddressSanitizer and UBSan.
get_target_property(sources holm_ecs SOURCES)
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)

add_library(holm_ecs_sanitized STATIC ${sources})
set_target_properties(holm_ecs_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(holm_ecs_sanitized PUBLIC ${sanitize} -D_GLIBCXX_ASSERTIONS PRIVATE -Og)
target_include_directories(holm_ecs_sanitized PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(holm_ecs_sanitized PUBLIC $<TARGET_PROPERTY:holm_ecs,LINK_LIBRARIES>)
# GCC 12's AddressSanitizer can clash with a position-independent program's random address.
target_link_options(holm_ecs_sanitized PUBLIC ${sanitize} -no-pie)

holm_test(
  ecs_test
  SOURCES os/byte_queue_test.cpp
          schedule/event_search_test.cpp
          schedule/plan_test.cpp
          schedule/system_test.cpp
          world/audit.cpp
          world/blob_store_test.cpp
          world/browsing_test.cpp
          world/commands_test.cpp
          world/conversion_test.cpp
          world/model_test.cpp
          world/sample_world.cpp
          world/schema_test.cpp
          world/snapshot_test.cpp
          world/world_test.cpp
  LIBRARIES holm_ecs_sanitized rapidcheck)
