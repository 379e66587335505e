#include "tools/bindings/cpp_names.hpp"

#include <cctype>

namespace holm::tools {
namespace {

// Each word has a space on both sides.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq"
    // Macros of the compiler, of the C library and of a release build.
    " linux unix errno stdin stdout stderr NULL EOF BUFSIZ NAN INFINITY EDOM ERANGE EINVAL"
    " BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER NDEBUG"
    // What a generated header puts in each package's namespace.
    " holm_describe ";

}  // namespace

std::string cpp_identifier(std::string_view name) {
  std::string result(name);
  for (char& letter : result) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  if (result.empty() || std::isdigit(static_cast<unsigned char>(result.front())) != 0) {
    result.insert(result.begin(), '_');
  }
  if (kReserved.find(" " + result + " ") != std::string_view::npos) result += '_';
  return result;
}

std::string CppScope::take(std::string_view name) {
  std::string result = cpp_identifier(name);
  while (taken_.contains(result) || (result != name && reserved_.contains(result))) result += '_';
  taken_.insert(result);
  return result;
}

}  // namespace holm::tools
