// TMJ, TSJ and TJ files. RapidJSON's events spare a layer of a million tiles a million values.
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "libs/tiled/element.hpp"

namespace holm::tiled {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names these methods.
class JsonParser : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonParser> {
 public:
  JsonParser(const std::string& bytes, std::shared_ptr<const Source> source)
      : stream_(bytes.c_str()), counted_(bytes.c_str()), tree_(std::move(source)) {}

  Element parse() {
    constexpr unsigned kFlags =
        rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseIterativeFlag |
        rapidjson::kParseValidateEncodingFlag | rapidjson::kParseCommentsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
    if (result.IsError()) {
      std::string cause = rapidjson::GetParseError_En(result.Code());
      cause.pop_back();
      tree_.refuse(line(), "it is not whole JSON (" + cause + "); save it again from Tiled");
    }
    return tree_.finish();
  }

  bool Key(const char* text, std::size_t size, bool /*copy*/) {
    open_.back().key.assign(text, size);
    return true;
  }
  bool String(const char* text, std::size_t size, bool /*copy*/) { return add({text, size}); }
  bool Bool(bool value) { return add(value ? "true" : "false"); }

  bool StartObject() {
    tree_.open(open_.back().key, line());
    open_.emplace_back();
    return true;
  }
  bool EndObject(std::size_t /*members*/) {
    tree_.close();
    open_.pop_back();
    return true;
  }
  bool StartArray() {
    if (open_.size() > 256) tree_.refuse(line(), "it is nested more than 64 deep");
    open_.push_back({open_.back().key, true});
    return true;
  }
  bool EndArray(std::size_t /*elements*/) {
    open_.pop_back();
    return true;
  }

 private:
  struct Container {
    std::string key;
    bool is_array = false;
  };

  bool add(std::string_view value) {
    if (open_.back().is_array) {
      (tree_.value_of(open_.back().key) += value) += ',';
    } else {
      tree_.set(open_.back().key, value);
    }
    return true;
  }

  std::size_t line() {
    line_ += std::count(counted_, stream_.src_, '\n');
    counted_ = stream_.src_;
    return line_;
  }

  rapidjson::StringStream stream_;
  const char* counted_;
  std::size_t line_ = 1;
  TreeBuilder tree_;
  std::vector<Container> open_{1};
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Element parse_json(const std::string& bytes, std::shared_ptr<const Source> source) {
  return JsonParser(bytes, std::move(source)).parse();
}

}  // namespace holm::tiled
