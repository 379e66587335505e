#include "libs/content/documents/decoded_text.hpp"

#include <charconv>

#include "libs/text/encoding.hpp"

namespace holm::content {
namespace {

struct Step {
  std::size_t written = 1;
  std::size_t meant = 1;
};

Step step_at(std::string_view typed) {
  if (typed[0] != '\\') return {};
  if (typed[1] != 'u') return {2, 1};
  unsigned unit = 0;
  std::from_chars(typed.data() + 2, typed.data() + 6, unit, 16);
  if (unit >= 0xD800 && unit < 0xDC00) return {12, 4};
  return {6, text::utf8_width(unit)};
}

}  // namespace

DecodedText::DecodedText(const Document& document, const Json::Value& string)
    : text_(string.asString()),
      whole_{&document, static_cast<std::size_t>(string.getOffsetStart() + 1),
             static_cast<std::size_t>(string.getOffsetLimit() - 1)} {}

DecodedText::DecodedText(const Document& document, const Json::Value& member, std::string key)
    : text_(std::move(key)) {
  const auto [begin, end] = document.key_of(member);
  whole_ = {&document, begin + 1, end - 1};
}

DecodedText::DecodedText(const Document& document) : escapes_(0) {
  const std::string& bytes = document.bytes();
  whole_ = {&document, text::byte_order_mark_size(bytes), bytes.size()};
  text_ = bytes.substr(whole_.begin);
}

std::size_t DecodedText::offset_of(std::size_t position) const {
  if (!whole_.document->has_text() || whole_.end - whole_.begin == text_.size())
    return whole_.begin + position;
  if (offsets_.empty()) {
    const std::string_view bytes = whole_.document->bytes();
    for (std::size_t at = whole_.begin; at < whole_.end;) {
      const Step step = step_at(bytes.substr(at));
      offsets_.insert(offsets_.end(), step.meant, at);
      at += step.written;
    }
  }
  return position < offsets_.size() ? offsets_[position] : whole_.end;
}

FileSpan DecodedText::span_of(std::size_t begin, std::size_t end) const {
  return {whole_.document, offset_of(begin), offset_of(end)};
}

DecodedText DecodedText::part(std::string_view text) const {
  const std::size_t begin = text.data() - text_.data();
  DecodedText part;
  part.text_ = text;
  part.whole_ = span_of(begin, begin + text.size());
  part.escapes_ = escapes_;
  return part;
}

}  // namespace holm::content
