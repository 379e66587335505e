# Headers only. Every C++ package has include/ on its path, since <assets/file.hpp> needs it.
add_library(holm_polling INTERFACE)
target_include_directories(holm_polling INTERFACE include)
