# Compiles each shader: mesh.vert becomes the array mesh_vert, in shaders/mesh.vert.h. The headers
# are listed in shader_headers.
find_program(GLSLANG glslangValidator REQUIRED)
set(folder "${CMAKE_CURRENT_LIST_DIR}")
file(GLOB stages CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.vert" "${folder}/*.frag")
file(GLOB includes CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.glsl")
list(TRANSFORM includes PREPEND "${folder}/" OUTPUT_VARIABLE include_paths)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/shaders")

macro(add_shader name source)
  string(REPLACE . _ array ${name})
  add_custom_command(
    OUTPUT shaders/${name}.h
    COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 ${ARGN} --vn ${array} -o shaders/${name}.h
            "${folder}/${source}"
    DEPENDS "${folder}/${source}" ${include_paths}
    VERBATIM)
  list(APPEND shader_headers shaders/${name}.h)
endmacro()

list(REMOVE_ITEM stages screen.frag)
foreach(name ${stages})
  add_shader(${name} ${name})
endforeach()
add_shader(posed_mesh.vert mesh.vert -DPOSED)
add_shader(masked_depth.frag mesh.frag -DNO_TARGET)

# A game's shaders are compiled into these while it runs, so the program has their text.
set(texts "")
foreach(name mesh.vert mesh.frag screen.frag ${includes})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${name}")
  file(READ "${folder}/${name}" text)
  string(APPEND texts "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/shaders/sources.h" CONTENT "@texts@" @ONLY)
