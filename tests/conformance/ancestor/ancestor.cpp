#include <cstdint>
#include <holm/holm.hpp>

enum class Grade : std::uint8_t { good, plain };
HOLM_ENUM(Grade, good, plain);

struct Shield {
  std::int16_t power = 0;
  Grade grade = Grade::plain;
};
HOLM_COMPONENT(Shield, power, grade);

struct Health {
  holm::String name;
  float fraction = 1;
};
HOLM_COMPONENT(Health, name, fraction);

struct Score {
  holm::String title = "novice";
  std::uint32_t points = 42;
};
HOLM_RESOURCE(Score, title, points);

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) {
    commands.spawn(Shield{-300, Grade::good}, Health{"Zoë", 0.25F});
    commands.spawn(Shield{7, Grade::plain}, Health{"Bo", 0.5F});
    commands.spawn(Health{"", 1});
  });
}
