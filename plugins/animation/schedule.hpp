// Each step of animation runs in the stage `posing`. It runs again, with no time passing, for the
// scene and for what the later stages spawn, so that no picture shows a model at rest by mistake.
#pragma once

#include <string>

#include "state.hpp"

class Schedule {
 public:
  explicit Schedule(holm::Plugin& plugin) : plugin_(plugin) {}

  /// Runs after the step that was added last.
  template <class Fn>
  void each_tick(const std::string& name, Fn fn, holm::SystemOptions options = {}) {
    options.stage = "posing";
    follow(last_tick_step_, name, options);
    plugin_.system(name, options, std::move(fn));
  }

  /// Likewise, but at the start and in each tick in which there are new entities.
  template <class Fn>
  void for_new_entities(const std::string& name, Fn fn) {
    holm::SystemOptions options{.stage = "placement",
                                .before = {"transform.place"},
                                .when = {holm::Is(&Workload::has_new_entities, true)}};
    follow(last_late_step_, name, options);
    plugin_.system(name, options, fn);
    plugin_.start(name, fn);
  }

  /// In seconds, and more exact than holm::Context::dt().
  [[nodiscard]] double tick_length() const { return 1.0 / plugin_.tick_rate(); }

 private:
  static void follow(std::string& last, const std::string& name, holm::SystemOptions& options) {
    if (!last.empty()) options.after = {last};
    last = name;
  }

  holm::Plugin& plugin_;
  std::string last_tick_step_;
  std::string last_late_step_ = "find-new";
};
