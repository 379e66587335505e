# Defines holm::content and holm::text for a package that `holm` builds.
include("${HOLM_LIBS}/text/imported.cmake")

add_library(holm::content STATIC IMPORTED)
set_target_properties(holm::content PROPERTIES IMPORTED_LOCATION
                                               "${HOLM_ARCHIVES}/libholm_content.a")
target_link_libraries(holm::content INTERFACE holm::text)
