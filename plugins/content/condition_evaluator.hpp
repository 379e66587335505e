// Conditions, evaluated against the world.
#pragma once

#include <holm/system/plugin.hpp>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libs/content/conditions/condition.hpp"
#include "value_writer.hpp"

/// What a system that was declared with ConditionEvaluator::options() can see.
struct WorldView {
  const ContentStore& store;
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  holm::UntypedAsks asks;
};

class ConditionEvaluator {
 public:
  /// Where a word's value is: in a query, a resource or an ask of the WorldView.
  struct Source {
    const holm::Type* type = nullptr;  ///< The component, the resource or the argument.
    std::size_t place = 0;
  };
  using Sources = std::map<const holm::content::conditions::Word*, Source>;

  ConditionEvaluator(const holm::Plugin& plugin, const holm::content::Schemas& schemas,
                     RecordIndex& index);

  [[nodiscard]] const holm::SystemOptions& options() const { return options_; }
  std::vector<Verdict> evaluate(std::span<const Question> questions, const WorldView& world);

 private:
  const holm::content::conditions::Condition& compiled(const std::string& text);

  const holm::content::Schemas& schemas_;
  RecordIndex& index_;
  holm::SystemOptions options_;
  Sources sources_;
  std::map<std::string, holm::content::conditions::Condition> compiled_;
};

using Require = holm::Call<"require", Question>;

/// Declares `test` and `require`.
void declare_conditions(holm::Plugin& plugin, ConditionEvaluator& evaluator);
