// A later build of tests/conformance/ancestor.
#include <holm/holm.hpp>

enum class Grade : std::uint8_t { plain, fine };
HOLM_ENUM(Grade, plain, fine);
HOLM_ENUMERATOR_FORMERLY(Grade, fine, "good");

struct Armour { Grade grade = Grade::plain; std::int64_t strength = 0; };
HOLM_COMPONENT(Armour, grade, strength);
HOLM_FORMERLY(Armour, "Shield");
HOLM_FIELD_FORMERLY(Armour, strength, "power");

struct Health { std::uint8_t percent = 100; holm::String name; };
struct OldHealth { holm::String name; float fraction = 1; };
HOLM_COMPONENT(Health, percent, name);
HOLM_MESSAGE(OldHealth, name, fraction);

struct Score { std::uint32_t points = 0; };
HOLM_RESOURCE(Score, points);

HOLM_PLUGIN(plugin) {
  plugin.migrate([](const OldHealth& old, Health& now) {
    now.percent = static_cast<std::uint8_t>(old.fraction * 100);
  });
  plugin.migrate([](Score&) {});
}
