#include "libs/text/encoding.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace holm::text {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

constexpr std::string_view kByteOrderMark = "\uFEFF";

}  // namespace

std::size_t byte_order_mark_size(std::string_view bytes) {
  return bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

std::string without_byte_order_mark(std::string bytes) {
  bytes.erase(0, byte_order_mark_size(bytes));
  return bytes;
}

std::size_t utf8_length(std::string_view bytes) {
  for (auto next = bytes.begin(); next != bytes.end();) {
    const auto start = next;
    const utf::code_point point = Utf8::decode(next, bytes.end());
    if (point == utf::illegal || point == utf::incomplete) return start - bytes.begin();
  }
  return bytes.size();
}

std::optional<Diagnostic> check_encoding(std::string_view bytes) {
  const std::size_t valid = std::min(utf8_length(bytes), bytes.find('\0'));
  if (valid == bytes.size()) return std::nullopt;
  return Diagnostic{
      {.offset = valid}, "syntax", "this is not UTF-8 text", "save the file as UTF-8"};
}

std::size_t count_characters(std::string_view bytes) {
  return std::ranges::count_if(bytes, Utf8::is_lead);
}

std::string_view first_character(std::string_view bytes) {
  std::size_t size = 1;
  while (size < bytes.size() && Utf8::is_trail(bytes[size])) ++size;
  return bytes.substr(0, size);
}

std::size_t utf8_width(char32_t code_point) { return Utf8::width(code_point); }

}  // namespace holm::text
