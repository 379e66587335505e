# `cmake --install` and CPack. All of Holm goes under lib/holm, laid out as in a build folder. Its
# source/ has what games are built from: the SDKs, libs/, the shipped packages and the templates.
set(home lib/holm)
set(source "${home}/source")
set(root "${PROJECT_SOURCE_DIR}")

set_target_properties(holm holm-kernel holm_ecs holm_proto holm_sdk
                      PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS holm holm-kernel holm_content holm_ecs holm_gltf holm_proto holm_sdk holm_text
        holm_tiled
        RUNTIME DESTINATION "${home}/bin"
        LIBRARY DESTINATION "${home}/lib"
        ARCHIVE DESTINATION "${home}/lib")
file(CREATE_LINK "../${home}/bin/holm" "${CMAKE_CURRENT_BINARY_DIR}/holm" SYMBOLIC)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/holm" DESTINATION bin)

set(no_caches REGEX "/(__pycache__|\\.cargo)$" EXCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/python" DESTINATION "${home}/lib" ${no_caches})
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/holm" DESTINATION "${home}/share" OPTIONAL)
foreach(folder bridges/rust libs plugin-sdk/include plugins proto renderer tools/scaffold/templates)
  install(DIRECTORY "${root}/${folder}/" DESTINATION "${source}/${folder}" ${no_caches})
endforeach()
install(DIRECTORY "${root}/kernel/os" "${root}/kernel/schedule" "${root}/kernel/world"
        DESTINATION "${source}/kernel" FILES_MATCHING PATTERN *.hpp)
install(FILES "${root}/Cargo.lock" "${root}/Cargo.toml" DESTINATION "${source}")
install(FILES "${root}/LICENSE" "${root}/README.md" DESTINATION share/doc/holm)
install(DIRECTORY "${root}/docs" DESTINATION share/doc/holm)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(HolmConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES HolmConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/HolmConfigVersion.cmake"
        DESTINATION lib/cmake/Holm)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME holm)
set(CPACK_PACKAGE_CONTACT "The Holm project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A game engine in which no plugin can take the game down")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# Shipped packages are built on first use, so they need what Holm itself was built with.
file(STRINGS "${root}/tools/install/packages.txt" packages REGEX "^[a-z]")
list(APPEND packages libboost-dev)
list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-venv, cargo-web | cargo (>= 1.90), libgtest-dev, gdb, git, git-lfs")
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackConfig.cmake")
include(CPack)
