#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "holm/detail/body.hpp"
#include "holm/type.hpp"
#include "holm/untyped_query.hpp"

namespace holm {

class Plugin;

namespace detail {

class Catalogue;
class Runner;

enum class Trigger : std::uint8_t { kFixed = 1, kEvent, kStart };

/// Connects to the kernel, calls `declare`, and answers runs until the stream ends. Returns the
/// process's exit status.
int serve(void (*declare)(Plugin&));

}  // namespace detail

/// Once in every tick.
struct Fixed {};

/// When a system runs.
class Timing {
 public:
  constexpr Timing(Fixed = {}) {}

 private:
  friend Plugin;
  detail::Trigger trigger_ = detail::Trigger::kFixed;
};

/// A label on a system, which only packages interpret.
struct SystemAttribute {
  std::string name;
  std::string value = {};
};

/// Meant for designated initialisers, which C++ wants in this order.
struct SystemOptions {
  Timing tick = Fixed();
  /// Left empty, a system goes in the default stage, and a handler after its event's last sender.
  std::string stage = {};
  /// Systems, as "package.system", or as "system" within this package.
  std::vector<std::string> before = {};
  std::vector<std::string> after = {};
  /// The terms of its UntypedQuery parameters.
  std::vector<Terms> queries = {};
  std::vector<SystemAttribute> attributes = {};
};

/// What HOLM_PLUGIN declares a package's systems with. The order of the calls breaks ties in the
/// plan. They are made at every start of the process, and must be the same each time.
///
/// The functions run after HOLM_PLUGIN's block has ended, so they capture its variables by value.
class Plugin {
 public:
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  /// Declares a system. What it may read and write follows from the parameter types of `fn`.
  template <class Fn>
  void system(std::string_view name, const SystemOptions& options, Fn fn) {
    add(name, options.tick.trigger_, options,
        detail::system_body(std::move(fn), detail::parameter_list<Fn>()));
  }
  template <class Fn>
  void system(std::string_view name, Fn fn) {
    system(name, defaults(), std::move(fn));
  }

  /// Declares a system that calls fn(event, parameters...) for each event of the type E. It has one
  /// run for all the events of a tick, and none in a tick without any.
  template <class E, class Fn>
  void on(std::string_view name, const SystemOptions& options, Fn fn) {
    add(name, detail::Trigger::kEvent, options,
        detail::handler_body<E>(std::move(fn), detail::parameter_list<Fn>()));
  }
  template <class E, class Fn>
  void on(std::string_view name, Fn fn) {
    on<E>(name, defaults(), std::move(fn));
  }

  /// Declares a hook that commits once per world, after the scene is spawned and before the first
  /// tick. It takes the same parameters as a system.
  template <class Fn>
  void start(Fn fn) {
    add(next_start_name(), detail::Trigger::kStart, defaults(),
        detail::system_body(std::move(fn), detail::parameter_list<Fn>()));
  }

  /// The name of this package.
  [[nodiscard]] std::string_view name() const;

  /// Every type of the game.
  [[nodiscard]] std::span<const Type> types() const;
  /// The type called "package.Name", or null.
  [[nodiscard]] const Type* find_type(std::string_view type_name) const;
  /// The components that have the attribute, in order of name.
  [[nodiscard]] std::vector<const Type*> components_with(std::string_view attribute) const;

 private:
  friend int detail::serve(void (*)(Plugin&));
  Plugin(const detail::Catalogue& catalogue, detail::Runner& runner)
      : catalogue_(&catalogue), runner_(&runner) {}

  static const SystemOptions& defaults();
  std::string next_start_name();
  void add(std::string_view name, detail::Trigger trigger, const SystemOptions& options,
           const detail::Body& body);

  const detail::Catalogue* catalogue_;
  detail::Runner* runner_;
  int starts_ = 0;
};

}  // namespace holm

/// Begins the block that declares a plugin's systems, and supplies main(). A plugin has one, in the
/// global namespace.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` names a parameter.
#define HOLM_PLUGIN(name)                                    \
  static void holm_plugin(::holm::Plugin&);                  \
  int main() { return ::holm::detail::serve(&holm_plugin); } \
  static void holm_plugin([[maybe_unused]] ::holm::Plugin& name)
// NOLINTEND(bugprone-macro-parentheses)
