#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "holm/data/type.hpp"
#include "holm/process/backend.hpp"
#include "holm/system/detail/body.hpp"
#include "holm/system/detail/hooks.hpp"
#include "holm/system/options.hpp"
#include "holm/world/call.hpp"

namespace holm {

class Plugin;

namespace detail {

class Backend;
class Catalogue;
class Runner;

/// Connects to the kernel, calls `declare`, and answers runs until the stream ends. Returns the
/// process's exit status.
int serve(void (*declare)(Plugin&));

}  // namespace detail

/// What HOLM_PLUGIN declares a package's systems with. The order of the calls breaks ties in the
/// plan. They are made at every start of the process, and must be the same each time.
///
/// The functions run after HOLM_PLUGIN's block has ended, so they capture its variables by value.
class Plugin {
 public:
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  /// Declares a system. What it may read and write follows from the parameter types of `fn`. A
  /// manual system may also take one message, its argument, and return one, its answer.
  template <class Fn>
  void system(std::string_view name, const SystemOptions& options, Fn fn) {
    add_system(name, options, detail::system_body(std::move(fn), detail::parameter_list<Fn>()));
  }
  template <class Fn>
  void system(std::string_view name, Fn fn) {
    system(name, defaults(), std::move(fn));
  }

  /// Declares the manual system that the Call `S` names, whatever options.tick is.
  template <class S, class Fn>
  void manual(const SystemOptions& options, Fn fn) {
    detail::check_call<S, Fn>(detail::parameter_list<Fn>());
    add_manual(S::kName, options, detail::system_body(std::move(fn), detail::parameter_list<Fn>()));
  }
  template <class S, class Fn>
  void manual(Fn fn) {
    manual<S>(defaults(), std::move(fn));
  }

  /// Declares a system that calls fn(event, parameters...) for each event of the type E. It has one
  /// run for all the events that are waiting when its turn comes, and none if there are none.
  /// If the first parameter is a Reader<E>, `fn` is called once with them all.
  template <class E, class Fn>
  void on(std::string_view name, const SystemOptions& options, Fn fn) {
    add_system(name, options, detail::handler_body<E>(std::move(fn), detail::parameter_list<Fn>()));
  }
  template <class E, class Fn>
  void on(std::string_view name, Fn fn) {
    on<E>(name, defaults(), std::move(fn));
  }

  // Hooks take the parameters of a system, but only `start` may change the world.

  /// In every new process, before any other run. It is for caches of what is in the world.
  template <class Fn>
  void create(Fn fn) {
    add_reading_hook(detail::Trigger::kCreate, std::move(fn));
  }

  /// Commits once per world, after the scene is spawned and before the first tick.
  template <class Fn>
  void start(Fn fn) {
    start(defaults(), std::move(fn));
  }
  /// Of the options, only `queries`, `resources`, `asks` and `attributes` count.
  template <class Fn>
  void start(const SystemOptions& options, Fn fn) {
    add_hook(detail::Trigger::kStart,
             detail::system_body(std::move(fn), detail::parameter_list<Fn>()), options);
  }

  /// A plugin with several start hooks names them, so that a save knows which of them have run.
  template <class Fn>
  void start(std::string_view name, Fn fn) {
    start(name, defaults(), std::move(fn));
  }

  template <class Fn>
  void start(std::string_view name, const SystemOptions& options, Fn fn) {
    start(options, std::move(fn));
    identify_last_hook(name);
  }

  /// When the game is saved. `fn` returns the plugin's private state: a std::string, a vector of
  /// bytes, or a declared struct.
  template <class Fn>
  void save(Fn fn) {
    add_hook(detail::Trigger::kSave,
             detail::save_body(std::move(fn), detail::parameter_list<Fn>()));
  }

  /// After `create`, if there is a saved state, which is the first parameter of `fn`.
  template <class Fn>
  void load(Fn fn) {
    add_hook(detail::Trigger::kLoad,
             detail::load_body(std::move(fn), detail::parameter_list<Fn>()));
    declare_state(detail::state_shape<decltype(detail::parameter_list<Fn>())>);
  }

  /// When a swap or a load finds values of one of this package's types, or its saved state, in
  /// another layout.
  ///
  /// fn(const Old&, New&) is called for each value if that layout has just the fields of `Old`, a
  /// message. fn(New&) is called if no other hook is, and something would be lost. The `New` has
  /// what could be carried over by name, and defaults for the rest.
  template <class Fn>
  void migrate(Fn fn) {
    add_hook(detail::Trigger::kMigrate,
             detail::migrate_body(std::move(fn), detail::parameter_list<Fn>()));
  }

  /// When the world has gone back to the game's scene, before `start`.
  template <class Fn>
  void reset(Fn fn) {
    add_reading_hook(detail::Trigger::kReset, std::move(fn));
  }

  /// When Context::load has replaced the world, before `load`. With it, the plugin keeps its
  /// process.
  template <class Fn>
  void unload(Fn fn) {
    add_reading_hook(detail::Trigger::kUnload, std::move(fn));
  }

  /// At a clean exit, in the reverse of the game's order.
  template <class Fn>
  void dispose(Fn fn) {
    dispose(defaults(), std::move(fn));
  }
  /// Of the options, only `queries` and `resources` count, and they may only read.
  template <class Fn>
  void dispose(const SystemOptions& options, Fn fn) {
    add_hook(detail::Trigger::kDispose,
             detail::reading_body(std::move(fn), detail::parameter_list<Fn>()), options);
  }

  /// A classic loop: `init` is a start hook, and `update` a system called "update".
  template <class Init, class Update>
  void loop(Init init, Update update, const SystemOptions& options = defaults()) {
    start(std::move(init));
    system("update", options, std::move(update));
  }

  /// A classic loop as one object, made from `arguments`. Its method `update` is a system, `init`
  /// is its start hook, and `create`, `save`, `load`, `reset` and `dispose` are those hooks. All
  /// but `update` are optional. Without `reset`, a reset replaces the object by a new one.
  template <class Loop, class... Arguments>
  void loop(const SystemOptions& options = defaults(), Arguments... arguments);

  /// Makes this plugin the game's source of frames: fn(holm::NextFrame&) is called for each, on the
  /// thread that runs the systems. A run that arrives meanwhile waits, and its deadline counts.
  template <class Fn>
  void backend(Fn fn) {
    set_backend(detail::backend_body(std::move(fn)));
  }

  /// What the game has set for this package. It lasts as long as the process, and so do its strings
  /// and lists.
  template <class T>
  [[nodiscard]] const T& options() const {
    static_assert(detail::role_of<T>() == Role::kOptions,
                  "holm: this type is not the package's options; declare it with HOLM_OPTIONS");
    return *static_cast<const T*>(options_of(detail::shape_of<T>));
  }

  /// The name of this package.
  [[nodiscard]] std::string_view name() const;
  /// Ticks in a second of game time.
  [[nodiscard]] std::uint32_t tick_rate() const;
  /// Whether the game runs with --headless, and so wants no window and no sound.
  [[nodiscard]] bool headless() const;

  // A plugin that calls one of the next four in HOLM_PLUGIN's block gets a new process whenever a
  // swap changes what the call would give.

  /// Every type of the game.
  [[nodiscard]] std::span<const Type> types() const;
  /// The type called "package.Name", or null.
  [[nodiscard]] const Type* find_type(std::string_view type_name) const;
  /// The types, or just the components, that have the attribute, in order of name.
  [[nodiscard]] std::vector<const Type*> types_with(std::string_view attribute) const;
  [[nodiscard]] std::vector<const Type*> components_with(std::string_view attribute) const;

  /// Whether Commands::spawn_scene knows the name.
  [[nodiscard]] bool has_scene(std::string_view scene_name) const;

 private:
  friend int detail::serve(void (*)(Plugin&));
  Plugin(const detail::Catalogue& catalogue, detail::Runner& runner, detail::Backend& backend)
      : catalogue_(&catalogue), runner_(&runner), backend_(&backend) {}

  template <class Fn>
  void add_reading_hook(detail::Trigger trigger, Fn fn) {
    add_hook(trigger, detail::reading_body(std::move(fn), detail::parameter_list<Fn>()));
  }

  static const SystemOptions& defaults();
  void add_system(std::string_view name, const SystemOptions& options, const detail::Body& body);
  void add_manual(std::string_view name, const SystemOptions& options, const detail::Body& body);
  void add_hook(detail::Trigger trigger, const detail::Body& body,
                const SystemOptions& options = defaults());
  void identify_last_hook(std::string_view name);
  void declare_state(const Shape* shape);
  void set_backend(const detail::Body& body);
  [[nodiscard]] const void* options_of(const Shape& shape) const;

  const detail::Catalogue* catalogue_;
  detail::Runner* runner_;
  detail::Backend* backend_;
};

template <class Loop, class... Arguments>
void Plugin::loop(const SystemOptions& options, Arguments... arguments) {
  static std::optional<Loop> object;
  object.emplace(arguments...);
  const auto bound = [](auto method) {
    return detail::bind_method(&object, method, decltype(detail::parameters_of(method)){});
  };
  if constexpr (requires { &Loop::create; }) create(bound(&Loop::create));
  if constexpr (requires { &Loop::init; }) start(bound(&Loop::init));
  if constexpr (requires { &Loop::update; }) {
    system("update", options, bound(&Loop::update));
  } else {
    static_assert(sizeof(Loop) == 0, "holm: a loop needs one public method called `update`");
  }
  if constexpr (requires { &Loop::save; }) save(bound(&Loop::save));
  if constexpr (requires { &Loop::load; }) load(bound(&Loop::load));
  static_assert(
      requires { &Loop::save; } == requires { &Loop::load; },
      "holm: a loop has both `save` and `load`, or neither");
  if constexpr (requires { &Loop::reset; }) {
    reset(bound(&Loop::reset));
  } else {
    reset([arguments...] { object.emplace(arguments...); });
    if constexpr (requires { &Loop::create; }) reset(bound(&Loop::create));
  }
  if constexpr (requires { &Loop::dispose; }) dispose(bound(&Loop::dispose));
}

}  // namespace holm

/// Begins the block that declares a plugin's systems, and supplies main(). A plugin has one, in the
/// global namespace.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` names a parameter.
#define HOLM_PLUGIN(name)                                    \
  static void holm_plugin(::holm::Plugin&);                  \
  int main() { return ::holm::detail::serve(&holm_plugin); } \
  static void holm_plugin([[maybe_unused]] ::holm::Plugin& name)
// NOLINTEND(bugprone-macro-parentheses)
