// Everything that a C++ plugin uses. docs/cpp.md is the manual.
#pragma once

#include "holm/commands.hpp"
#include "holm/context.hpp"
#include "holm/declare.hpp"
#include "holm/entity.hpp"
#include "holm/events.hpp"
#include "holm/list.hpp"
#include "holm/parent.hpp"
#include "holm/plugin.hpp"
#include "holm/query.hpp"
#include "holm/random.hpp"
#include "holm/resource.hpp"
#include "holm/string.hpp"
#include "holm/term.hpp"
#include "holm/type.hpp"
#include "holm/untyped_query.hpp"
#include "holm/value.hpp"
