#include <json/writer.h>

#include <array>

#include "tools/game/text/json_values.hpp"
#include "tools/plan/outline.hpp"

namespace holm::tools {
namespace {

constexpr std::array kChannels{"start", "fixed", "event", "frame", "manual", "hook"};

Json::Value package_json(const Outline::Package& package) {
  return object({{"name", package.name},
                 {"version", package.version},
                 {"source", package.source},
                 {"description", package.description},
                 {"needs", list_of(package.needs)}});
}

Json::Value condition_json(const v1::Condition& condition) {
  return object({{"resource", condition.resource()},
                 {"field", condition.field()},
                 {"values", list_of(condition.values())},
                 {"negated", condition.negated()}});
}

Json::Value wait_json(const v1::Plan::Wait& wait) {
  return object({{"system", wait.system()}, {"reason", wait.reason()}});
}

Json::Value wave_json(const v1::Plan::Wave& wave) {
  return object({{"stage", or_null(wave.stage())}, {"systems", list_of(wave.systems())}});
}

Json::Value system_json(const Outline::System& system) {
  const v1::System& declared = system.entry.declaration();
  const v1::Period& period = system.period;
  Json::Value json = object({
      {"name", system.entry.name()},
      {"channel", kChannels.at(static_cast<std::size_t>(system.channel))},
      {"trigger", system.trigger()},
      {"event_only", declared.event_only()},
      {"period", period.numerator() == 0 ? Json::Value()
                                         : object({{"numerator", period.numerator()},
                                                   {"denominator", period.denominator()}})},
      {"conditions", list_of(declared.conditions(), condition_json)},
      {"stage", or_null(system.stage)},
      {"wave", system.wave == 0 ? Json::Value() : Json::Value(system.wave)},
      {"beside", list_of(system.beside)},
      {"waits", list_of(system.entry.waits(), wait_json)},
      {"access", object({})},
      {"commands", declared.commands()},
      {"argument", or_null(declared.argument())},
      {"answer", or_null(declared.answer())},
      {"disabled", system.entry.disabled()},
      {"replaces", or_null(declared.replaces())},
      {"replaced_by", or_null(system.entry.replaced_by())},
  });
  for (const auto& [label, names] : system.access) json["access"][label] = list_of(names);
  return json;
}

}  // namespace

std::string plan_json(const Outline& outline) {
  Json::Value json = object({
      {"name", outline.name},
      {"tick_rate", outline.tick_rate},
      {"backend", or_null(outline.backend)},
      {"stages", object({{"fixed", list_of(outline.stages.fixed.names)},
                         {"frame", list_of(outline.stages.frame.names)}})},
      {"packages", list_of(outline.packages, package_json)},
      {"systems", list_of(outline.systems, system_json)},
      {"warnings", list_of(outline.warnings)},
  });
  for (const auto& [name, waves] : outline.sequences)
    json["waves"][name] = list_of(waves, wave_json);
  Json::StreamWriterBuilder style;
  style["indentation"] = "  ";
  style["commentStyle"] = "None";           // Lets a short list stay on one line.
  style["enableYAMLCompatibility"] = true;  // No space before a colon.
  return Json::writeString(style, json) + '\n';
}

}  // namespace holm::tools
