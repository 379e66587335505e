# Puts the package `holm` together in lib/python, where Python plugins import it from.
set(staged "${PROJECT_BINARY_DIR}/lib/python")
file(GLOB modules CONFIGURE_DEPENDS holm/*.py holm/py.typed)
file(GLOB control CONFIGURE_DEPENDS holm/control/*.py)
file(GLOB protos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/holm/v1/*.proto")

add_custom_command(
  OUTPUT "${staged}/holm/v1/__init__.py"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${staged}/holm/control"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${control} "${staged}/holm/control"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${modules} "${staged}/holm"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${CMAKE_CURRENT_SOURCE_DIR}/pyproject.toml" "${staged}"
  COMMAND protobuf::protoc "-I${PROJECT_SOURCE_DIR}/proto" "--python_out=${staged}"
          "--pyi_out=${staged}" ${protos}
  COMMAND "${CMAKE_COMMAND}" -E touch "${staged}/holm/v1/__init__.py"
  DEPENDS ${modules} ${control} ${protos} pyproject.toml
  COMMENT "Assembling the Python package"
  VERBATIM)
add_custom_target(holm_python ALL DEPENDS "${staged}/holm/v1/__init__.py")
