#pragma once

#include "effects.hpp"
#include "judge.hpp"

/// Declares `offers`, `choose` and `on-choose`.
void declare_actions(holm::Plugin& plugin, const EffectRules& rules, Judge& judge);
