// Conditions, evaluated against the world.
#pragma once

#include <holm/plugin.hpp>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "filling.hpp"
#include "libs/content/conditions/condition.hpp"

/// What a system that was declared with Judge::options() can see.
struct Sight {
  const ContentStock& stock;
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  holm::UntypedAsks asks;
};

class Judge {
 public:
  /// Where a word's value is: in a query, a resource or an ask of the Sight.
  struct Source {
    const holm::Type* type = nullptr;  ///< The component, the resource or the argument.
    std::size_t place = 0;
  };
  using Sources = std::map<const holm::content::conditions::Word*, Source>;

  Judge(const holm::Plugin& plugin, const holm::content::Schemas& schemas, Index& index);

  [[nodiscard]] const holm::SystemOptions& options() const { return options_; }
  std::vector<Verdict> judge(std::span<const Question> questions, const Sight& sight);

 private:
  const holm::content::conditions::Condition& compiled(const std::string& text);

  const holm::content::Schemas& schemas_;
  Index& index_;
  holm::SystemOptions options_;
  Sources sources_;
  std::map<std::string, holm::content::conditions::Condition> compiled_;
};

using Require = holm::Call<"require", Question>;

/// Declares `test` and `require`.
void declare_conditions(holm::Plugin& plugin, Judge& judge);
