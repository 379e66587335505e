// Names and defaults that generated Python has to step around.
#include <holm/holm.hpp>

// NOLINTBEGIN(readability-identifier-naming)
enum class Answer : std::uint64_t { None, name, _private_, mro = ~0ULL };
HOLM_ENUM(Answer, None, name, _private_, mro);

struct Keywords {
  bool from = true;
  bool from_ = false;
  holm::String str = R"(""" \ ${x} é)";
  holm::List<holm::String> list = {"a"};
  Answer lambda = Answer::mro;
};
HOLM_COMPONENT(Keywords, from, from_, str, list, lambda);
// NOLINTEND(readability-identifier-naming)

HOLM_PLUGIN(plugin) {
  plugin.system("import", {.tick = holm::Manual()}, [] {});
  plugin.system("2-step", {.tick = holm::Manual()}, [](holm::Context& ctx) { ctx.refuse("no"); });
}
