holm_test(
  libs_test
  SOURCES gltf_reader_test.cpp gltf_sample.cpp
  LIBRARIES holm_gltf holm_harness holm_text draco meshoptimizer)
