# Puts the package `holm` together in lib/python, where Python plugins import it from.
set(staged "${PROJECT_BINARY_DIR}/lib/python")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS holm/*.py)
list(FILTER modules EXCLUDE REGEX "/holm/v1/[^/]*$")
file(GLOB protos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/holm/v1/*.proto")

add_custom_command(
  OUTPUT "${staged}/holm/v1/__init__.py"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory holm "${staged}/holm"
  COMMAND "${CMAKE_COMMAND}" -E copy requirements.txt "${staged}"
  COMMAND protobuf::protoc "-I${PROJECT_SOURCE_DIR}/proto" "--python_out=${staged}"
          "--pyi_out=${staged}" ${protos}
  COMMAND "${CMAKE_COMMAND}" -E touch "${staged}/holm/v1/__init__.py"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${modules} ${protos} requirements.txt
  COMMENT "Assembling the Python package"
  VERBATIM)
add_custom_target(holm_python ALL DEPENDS "${staged}/holm/v1/__init__.py")
