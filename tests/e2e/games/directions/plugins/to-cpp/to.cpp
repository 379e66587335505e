// Uses each dependency's types. The packages beside this one do the same in other languages.
#include <deps/from-cpp.hpp>
#include <deps/from-python.hpp>
#include <deps/from-rust.hpp>
#include <holm/holm.hpp>

struct Mine {};
HOLM_COMPONENT(Mine);

namespace {

template <class T>
void append(holm::List<T>& list, const T& last) {
  std::vector<T> elements = list.to_vector();
  elements.push_back(last);
  list = elements;
}

// As the conformance suite's `mutate`.
template <class Everything>
void mutate(holm::Entity entity, Everything& all) {
  all.flag = !all.flag;
  [](auto&... numbers) { (++numbers, ...); }(all.tiny, all.small, all.medium, all.large, all.byte,
                                             all.word, all.dword, all.qword, all.wide, all.grid[2],
                                             all.at.y, all.corners[1].x);
  all.single *= 2;
  all.mood = decltype(all.mood)::asleep;
  all.other = entity;
  append(all.numbers, static_cast<std::int32_t>(all.numbers.size()));
  append(all.words, all.text);
  append(all.labels, {7, all.text});
  all.text = all.text.str() + "ß";
}

template <class Everything, class Frozen, class Bank, class Ping, class Twice>
void use(holm::Plugin& plugin, const char* name) {
  plugin.start([](holm::Commands& commands) { commands.spawn(Everything{}, Frozen{}, Mine{}); });
  plugin.system(name, [](holm::Query<Everything, holm::With<Mine>> mine, holm::Resource<Bank> bank,
                         holm::Writer<Ping> pings, holm::Ask<Twice> twice) {
    mine.each(mutate<Everything>);
    bank->coins += twice({100})->coins;
    pings.send({"cpp"});
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  namespace c = deps::from_cpp;
  namespace r = deps::from_rust;
  namespace p = deps::from_python;
  use<c::Everything, c::Frozen, c::Bank, c::Ping, c::twice>(plugin, "cpp");
  use<r::Everything, r::Frozen, r::Bank, r::Ping, r::twice>(plugin, "rust");
  use<p::Everything, p::Frozen, p::Bank, p::Ping, p::twice>(plugin, "python");
}
