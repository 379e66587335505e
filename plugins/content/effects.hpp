// From a list of effects to a transaction, and from its outcome to an event.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <string>
#include <vector>

#include "value_writer.hpp"

/// What the systems that begin lists have in common.
struct EffectRules {
  EffectRules(const holm::Plugin& plugin, const holm::content::Schemas& its_schemas,
              RecordIndex& its_index);

  const holm::content::Schemas& schemas;
  RecordIndex& index;
  std::uint32_t max_depth;
  std::map<std::string, const holm::Type*> arguments;  ///< By kind.
};

/// The lists that one run begins. Each ends in one Applied or one Refused.
class EffectApplier {
 public:
  EffectApplier(const EffectRules& rules, const ContentStore& store, Underway& underway,
                holm::Commands& commands, holm::Writer<Refused> refused);

  /// `list` has no id yet. A condition is the first call of its transaction.
  void begin(Applied list, holm::String condition = {});
  /// For an error of the sender's, which is also printed.
  void reject(const Applied& list, const std::string& reason) const;
  void finish();

 private:
  /// Throws std::invalid_argument if an effect does not fit its schema.
  void add_calls(Applied& list, holm::Transaction& transaction) const;

  const EffectRules& rules_;
  const ContentStore& store_;
  Underway& underway_;
  holm::Commands& commands_;
  holm::Writer<Refused> refused_;
  std::vector<Awaited> awaited_;
};

/// Declares `apply`, `on-apply` and `report`.
void declare_effects(holm::Plugin& plugin, const EffectRules& rules);
