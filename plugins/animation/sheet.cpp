#include "sheet.hpp"

#include <algorithm>
#include <numeric>

#include "libs/content/documents/document.hpp"

namespace {

using holm::content::Document;
using holm::content::member_of;

constexpr std::uintmax_t kMostSheetBytes = 16U << 20U;
constexpr std::size_t kMostTaggedFrames = 1U << 20U;

/// Takes values out of the file, or throws with the line.
class SheetReader {
 public:
  explicit SheetReader(const Document& document) : document_(document) {}

  [[noreturn]] void fail(const Json::Value& at, const std::string& cause) const {
    throw std::runtime_error("line " + std::to_string(document_.place(at).line) + ": " + cause);
  }

  [[nodiscard]] const Json::Value& member(const Json::Value& object, const std::string& key) const {
    const Json::Value* found = member_of(object, key);
    if (found == nullptr)
      fail(object, '"' + key + "\" is missing; export the sheet from Aseprite with its JSON data");
    return *found;
  }

  [[nodiscard]] int whole_number(const Json::Value& object, const std::string& key, int least,
                                 int most = 1 << 24) const {
    const Json::Value& value = member(object, key);
    if (!value.isInt() || value.asInt() < least || value.asInt() > most) {
      fail(value, '"' + key + "\" cannot be " + document_.describe(value) +
                      "; write a whole number from " + std::to_string(least) + " to " +
                      std::to_string(most));
    }
    return value.asInt();
  }

  [[nodiscard]] std::string text(const Json::Value& object, const std::string& key) const {
    const Json::Value& value = member(object, key);
    if (!value.isString())
      fail(value, '"' + key + "\" cannot be " + document_.describe(value) + "; write a string");
    return value.asString();
  }

  [[nodiscard]] std::array<float, 2> size(const Json::Value& object) const {
    return {static_cast<float>(whole_number(object, "w", 1)),
            static_cast<float>(whole_number(object, "h", 1))};
  }

  [[nodiscard]] Sheet::Rectangle rectangle(const Json::Value& object) const {
    const auto [width, height] = size(object);
    return {static_cast<float>(whole_number(object, "x", 0)),
            static_cast<float>(whole_number(object, "y", 0)), width, height};
  }

  [[nodiscard]] Sheet::Frame frame(const Json::Value& object) const {
    Sheet::Frame frame{.in_image = rectangle(member(object, "frame"))};
    if (object["rotated"] == true)
      fail(object, "the frame is rotated; pack the sheet without that");
    frame.canvas = {frame.in_image[2], frame.in_image[3]};
    frame.in_canvas = {0, 0, frame.in_image[2], frame.in_image[3]};
    if (object["trimmed"] == true) {
      frame.in_canvas = rectangle(member(object, "spriteSourceSize"));
      frame.canvas = size(member(object, "sourceSize"));
    }
    frame.seconds = whole_number(object, "duration", 1) / 1000.0;
    return frame;
  }

  /// The numbers of a tag's frames, for one cycle.
  [[nodiscard]] std::vector<std::uint32_t> order(const Json::Value& tag, int frames) const {
    const int from = whole_number(tag, "from", 0, frames - 1);
    std::vector<std::uint32_t> order(whole_number(tag, "to", from, frames - 1) - from + 1);
    std::iota(order.begin(), order.end(), from);
    const std::string direction = tag.isMember("direction") ? text(tag, "direction") : "forward";
    const std::vector<std::string> known{"forward", "reverse", "pingpong", "pingpong_reverse"};
    if (std::ranges::count(known, direction) == 0) {
      fail(tag["direction"], holm::text::quote(direction) + " is no direction; " +
                                 holm::text::suggest_or_list(direction, known, "directions"));
    }
    if (direction.ends_with("reverse")) std::ranges::reverse(order);
    // The frames at the turns show only once.
    if (direction.starts_with("pingpong")) {
      for (std::size_t n = order.size() - 1; n > 1; --n) order.push_back(order[n - 1]);
    }
    return order;
  }

 private:
  const Document& document_;
};

Document read_document(const assets::File& file) {
  if (std::filesystem::file_size(file.path()) > kMostSheetBytes)
    throw std::runtime_error("it is larger than 16 MiB; divide the sheet");
  std::optional<std::string> bytes = holm::content::read_bytes(file.path());
  if (!bytes) throw std::system_error(errno, std::generic_category());
  if (bytes->size() > 5 && bytes->compare(4, 2, "\xE0\xA5") == 0)
    throw std::runtime_error("it is Aseprite's own format; export a sheet with its JSON data");
  Document document(file.name(), std::move(*bytes), Document::Format::kJson);
  if (!document.error) return document;
  throw std::runtime_error("line " + std::to_string(document.error->place.line) + ": " +
                           document.error->message());
}

/// Tags count frames as they were exported, and a formatter may since have sorted the keys. Names
/// that differ only in a number, as Aseprite's do by default, tell the order.
auto in_exported_order(const Json::Value& hash) {
  auto members = holm::content::members_of(hash);
  const auto without_number = [](const auto& member) {
    constexpr const char* kDigits = "0123456789";
    const std::string& name = member.first;
    const std::size_t last = name.find_last_of(kDigits);
    if (last == std::string::npos) return name;
    return name.substr(0, name.find_last_not_of(kDigits, last) + 1) + '#' + name.substr(last + 1);
  };
  if (std::ranges::adjacent_find(members, std::not_equal_to(), without_number) == members.end()) {
    std::ranges::sort(members, {}, [](const auto& member) {
      return std::pair(member.first.size(), std::string_view(member.first));
    });
  }
  return members;
}

void add_times(Sheet::Sequence& sequence, std::span<const Sheet::Frame> frames) {
  double time = 0;
  for (const std::uint32_t frame : sequence.frames)
    sequence.ends.push_back(time += frames[frame].seconds);
}

}  // namespace

Sheet::Sheet(const assets::File& file, std::vector<std::string>& /*dependencies*/) {
  const Document document = read_document(file);
  const SheetReader reader(document);
  const Json::Value& listed = reader.member(document.root(), "frames");
  if (listed.isObject()) {
    for (const auto& [name, each] : in_exported_order(listed))
      frames.push_back(reader.frame(*each));
  } else {
    for (const Json::Value& each : listed) frames.push_back(reader.frame(each));
  }
  if (frames.empty()) reader.fail(listed, "it has no frames");
  is_trimmed = std::ranges::any_of(frames, [](const Frame& frame) {
    return frame.in_canvas != Rectangle{0, 0, frame.canvas[0], frame.canvas[1]};
  });
  whole.frames.resize(frames.size());
  std::iota(whole.frames.begin(), whole.frames.end(), 0);
  add_times(whole, frames);

  const Json::Value& meta = reader.member(document.root(), "meta");
  image_size = reader.size(reader.member(meta, "size"));
  if (meta.isMember("image")) {
    std::string written = reader.text(meta, "image");
    std::ranges::replace(written, '\\', '/');
    // Older versions write the whole path on the artist's machine.
    const bool is_absolute = written.starts_with('/') || written.find(':') == 1;
    const std::filesystem::path path = written;
    const auto folder = std::filesystem::path(file.name()).parent_path();
    image = (folder / (is_absolute ? path.filename() : path)).lexically_normal();
  }
  std::size_t tagged = 0;
  for (const Json::Value& tag : meta["frameTags"]) {
    tags.push_back({reader.text(tag, "name"), reader.order(tag, static_cast<int>(frames.size()))});
    tagged += tags.back().frames.size();
    if (tagged > kMostTaggedFrames)
      reader.fail(tag, "its tags have more than 1,048,576 frames in all; divide the sheet");
    add_times(tags.back(), frames);
  }
  tag_names.emplace(file.name(), "tag", tags);
}
