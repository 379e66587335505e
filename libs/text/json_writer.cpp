#include "libs/text/json_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "libs/text/encoding.hpp"

namespace holm::text {
namespace {

void append_escaped(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code >= ' ' && letter != '"' && letter != '\\') {
      out += letter;
    } else if (const std::size_t at = kSpecial.find(letter); at != std::string_view::npos) {
      out += {'\\', kLetters[at]};
    } else {
      out += {'\\', 'u', '0', '0', kHex[code / 16], kHex[code % 16]};
    }
  }
}

template <typename Float>
void append_float(std::string& out, Float value) {
  if (std::isnan(value)) {
    out += "\"NaN\"";
  } else if (std::isinf(value)) {
    out += value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else if (value == 0 && std::signbit(value)) {
    out += "-0.0";  // Many readers take "-0" for an integer, and lose the sign.
  } else {
    std::array<char, 32> digits;
    out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const std::size_t valid = utf8_length(text);
    append_escaped(out, text.substr(0, valid));
    if (valid == text.size()) break;
    out += "\uFFFD";
    text.remove_prefix(valid + 1);
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

void append_json_number(std::string& out, float value) { append_float(out, value); }
void append_json_number(std::string& out, double value) { append_float(out, value); }

}  // namespace holm::text
