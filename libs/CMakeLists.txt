# What both the tools and the shipped packages use. content/ depends on text/, and nothing here on
# the kernel, the SDK or a package.
#
# A package links the archives that this build leaves beside the SDK, through each imported.cmake.
# Compiling them a second time would double the wait for a first game.
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_subdirectory(polling)
add_subdirectory(text)
add_subdirectory(content)
add_subdirectory(gltf)
add_subdirectory(tiled)
