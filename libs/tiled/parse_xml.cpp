// TMX, TSX and TX files, through Expat.
#include <absl/strings/str_split.h>
#include <expat.h>

#include <exception>
#include <map>

#include "libs/tiled/element.hpp"

namespace holm::tiled {
namespace {

/// What the JSON format calls the elements that it has in lists, and the "type" of its layers.
const std::map<std::string_view, std::pair<std::string_view, std::string_view>> kListed = {
    {"layer", {"layers", "tilelayer"}},
    {"objectgroup", {"layers", "objectgroup"}},
    {"imagelayer", {"layers", "imagelayer"}},
    {"group", {"layers", "group"}},
    {"tileset", {"tilesets", ""}},
    {"tile", {"tiles", ""}},
    {"object", {"objects", ""}},
    {"property", {"properties", ""}},
    {"frame", {"animation", ""}},
    {"chunk", {"chunks", ""}}};

/// What the JSON format calls the attributes of an <image>, which it gives to the parent.
const std::map<std::string_view, std::string_view> kOfImage = {{"source", "image"},
                                                               {"width", "imagewidth"},
                                                               {"height", "imageheight"},
                                                               {"trans", "transparentcolor"}};

class XmlParser {
 public:
  explicit XmlParser(std::shared_ptr<const Source> source) : tree_(std::move(source)) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), &guarded<&XmlParser::start>, &guarded<&XmlParser::end>);
    XML_SetCharacterDataHandler(parser_.get(), &guarded<&XmlParser::characters>);
  }

  Element parse(std::string_view bytes) {
    if (XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), 1) == 0) {
      if (failure_) std::rethrow_exception(failure_);
      tree_.refuse(line(), std::string("it is not whole XML (") +
                               XML_ErrorString(XML_GetErrorCode(parser_.get())) +
                               "); save it again from Tiled");
    }
    return tree_.finish();
  }

 private:
  using Attributes = std::map<std::string_view, std::string_view>;
  struct Tag {
    std::string name;
    bool is_element = false;
  };

  /// An exception must not pass through Expat.
  template <auto Method, class... Arguments>
  static void guarded(void* data, Arguments... arguments) {
    auto* self = static_cast<XmlParser*>(data);
    try {
      if (!self->failure_) (self->*Method)(arguments...);
    } catch (...) {
      self->failure_ = std::current_exception();
      XML_StopParser(self->parser_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] std::size_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }
  [[nodiscard]] bool is_in(std::string_view tag) const {
    return !tags_.empty() && tags_.back().name == tag;
  }

  void start(const char* name, const char** pairs) {
    if (tags_.size() > 128) tree_.refuse(line(), "it is nested more than 64 deep");
    Attributes attributes;
    for (; *pairs != nullptr; pairs += 2) attributes[pairs[0]] = pairs[1];
    const bool is_element = tags_.empty() || !merge_into_parent(name, attributes);
    if (is_element) open(name, attributes);
    tags_.push_back({name, is_element});
  }

  /// Says whether the JSON format has no object for this tag.
  bool merge_into_parent(std::string_view tag, Attributes& attributes) {
    if (tag == "tile" && (is_in("data") || is_in("chunk"))) {
      (tree_.value_of("data") += attributes.contains("gid") ? attributes["gid"] : "0") += ',';
    } else if (tag == "image") {
      for (const auto& [key, renamed] : kOfImage) {
        if (attributes.contains(key)) tree_.set(renamed, attributes[key]);
      }
    } else if (tag == "data") {
      for (const auto& [key, value] : attributes) tree_.set(key, value);
    } else if (tag == "ellipse" || tag == "point") {
      tree_.set(tag, "true");
    } else if (tag == "polygon" || tag == "polyline") {
      add_points(tag, attributes["points"]);
    } else {
      return tag == "properties" || tag == "animation";
    }
    return true;
  }

  void add_points(std::string_view tag, std::string_view points) {
    const std::string list(points);
    for (const auto point : absl::StrSplit(list, ' ', absl::SkipEmpty())) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(point, absl::MaxSplits(',', 1));
      tree_.open(tag, line());
      tree_.set("x", parts.first);
      tree_.set("y", parts.second);
      tree_.close();
    }
  }

  void open(std::string_view tag, Attributes& attributes) {
    const auto listed = kListed.find(tag);
    if (tags_.empty()) attributes["type"] = tag;
    const bool is_listed =
        listed != kListed.end() && !is_in("template") && !(tag == "objectgroup" && is_in("tile"));
    if (is_listed && !listed->second.second.empty()) attributes["type"] = listed->second.second;
    tree_.open(is_listed ? listed->second.first : tag, line());
    for (const auto& [key, value] : attributes) tree_.set(key, value);
  }

  void end(const char* /*name*/) {
    if (tags_.back().is_element) tree_.close();
    tags_.pop_back();
  }

  void characters(const char* text, int size) {
    if (is_in("data") || is_in("chunk")) tree_.value_of("data").append(text, size);
    if (is_in("text")) tree_.value_of("text").append(text, size);
    if (is_in("property")) tree_.value_of("lines").append(text, size);
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  TreeBuilder tree_;
  std::vector<Tag> tags_;
  std::exception_ptr failure_;
};

}  // namespace

Element parse_xml(std::string_view bytes, std::shared_ptr<const Source> source) {
  return XmlParser(std::move(source)).parse(bytes);
}

}  // namespace holm::tiled
