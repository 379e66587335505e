// A crash capsule holds a plugin as it was built, and `holm replay` runs that with the present
// library. released_symbols.txt has what a plugin built with a release's headers can import.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>

namespace holm {
namespace {

TEST(SdkLibrary, ExportsEveryReleasedSymbol) {
  std::ifstream list(HOLM_SOURCE "/tests/plugin-sdk/released_symbols.txt");
  int symbols = 0;
  for (std::string symbol; list >> symbol; ++symbols) {
    EXPECT_NE(dlsym(RTLD_DEFAULT, symbol.c_str()), nullptr) << symbol;
  }
  EXPECT_GT(symbols, 0);
}

}  // namespace
}  // namespace holm
