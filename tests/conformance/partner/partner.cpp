// The other side of every exchange with the plugin under test, which also stores its notes.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <holm/holm.hpp>
#include <string>
#include <vector>

struct Note {
  std::uint64_t tick = 0;
  holm::String what;
  holm::String text;
  holm::List<double> values;
};
HOLM_EVENT(Note, tick, what, text, values);

struct Journal {
  holm::List<Note> notes;
};
HOLM_RESOURCE(Journal, notes);

struct Words {
  holm::String text;
};
HOLM_MESSAGE(Words, text);

struct Bill {
  std::uint32_t coins = 0;
};
HOLM_MESSAGE(Bill, coins);

struct Till {
  std::uint32_t coins = 0;
};
HOLM_RESOURCE(Till, coins);

// Their fields differ in place and kind, so only their descriptions lead to them.
struct Gauge {
  float level = 0;
  holm::String label;
};
HOLM_COMPONENT(Gauge, level, label);
HOLM_ATTRIBUTE(Gauge, "tallied");

struct Meter {
  holm::String label;
  std::uint8_t spare = 9;
  std::int16_t level = 0;
};
HOLM_COMPONENT(Meter, label, spare, level);
HOLM_ATTRIBUTE(Meter, "tallied");

namespace {

void print_labels(const std::string& place, std::span<const holm::Attribute> attributes) {
  for (const auto& [name, value] : attributes) {
    std::printf("%s has %s=%s\n", place.c_str(), std::string(name).c_str(),
                std::string(value).c_str());
  }
}

void print_labels(const holm::Type& type) {
  const std::string name(type.name);
  if (type.transient) std::printf("%s is transient\n", name.c_str());
  print_labels(name, type.attributes);
  for (const holm::Field& field : type.shape->fields) {
    print_labels(name + "." + std::string(field.name), field.attributes);
  }
}

// Sorted, so that the order in which a plugin declares its systems does not reach the hash.
void keep(holm::Reader<Note> fresh, holm::Resource<Journal> journal) {
  std::vector<Note> notes = journal->notes.to_vector();
  const auto first = notes.insert(notes.end(), fresh.begin(), fresh.end());
  std::stable_sort(first, notes.end(), [](const Note& left, const Note& right) {
    return left.what.view() < right.what.view();
  });
  journal->notes = notes;
}

}  // namespace

HOLM_PLUGIN(plugin) {
  for (const holm::Type& type : plugin.types()) {
    if (type.name.starts_with("conform.")) print_labels(type);
  }
  plugin.system("keep", {.tick = holm::Frame(), .stage = "render"}, keep);
  plugin.system("idle", [](holm::Context& ctx, holm::Writer<Note> notes) {
    notes.send({.tick = ctx.tick(), .what = "idle"});
  });
  plugin.system("echo", {.tick = holm::Manual()},
                [](const Words& words) { return Words{words.text.str() + words.text.str()}; });
  plugin.system("charge", {.tick = holm::Manual()},
                [](const Bill& bill, holm::Context& ctx, holm::Resource<Till> till) {
                  if (bill.coins > 5) ctx.refuse("too dear");
                  till->coins += bill.coins;
                });
}
