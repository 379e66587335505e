pkg_check_modules(web REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)

add_library(
  holm_editor STATIC
  add_ons.cpp
  api.cpp
  catalogue.cpp
  completion.cpp
  container_text.cpp
  content_api.cpp
  content_views.cpp
  json_edit.cpp
  live_api.cpp
  record_changes.cpp
  shape_json.cpp
  web_server.cpp
  workspace.cpp)
target_link_libraries(
  holm_editor
  PUBLIC holm_game
  PRIVATE holm_live PkgConfig::patterns PkgConfig::web)
