#pragma once

#include "condition_evaluator.hpp"
#include "effects.hpp"

/// Declares `offers`, `choose` and `on-choose`.
void declare_actions(holm::Plugin& plugin, const EffectRules& rules, ConditionEvaluator& evaluator);
