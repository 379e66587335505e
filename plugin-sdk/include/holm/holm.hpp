// Everything that a C++ plugin uses. docs/cpp.md is the manual.
//
// A crash capsule holds a plugin as it was built, and `holm replay` runs that with the present
// library. So what a release's headers share with the library is fixed, also in holm::detail: the
// names and signatures of the functions that it defines, and the layouts of the types.
#pragma once

#include "holm/data/builtin.hpp"
#include "holm/data/entity.hpp"
#include "holm/data/list.hpp"
#include "holm/data/random.hpp"
#include "holm/data/string.hpp"
#include "holm/data/type.hpp"
#include "holm/declare.hpp"
#include "holm/process/backend.hpp"
#include "holm/process/posts.hpp"
#include "holm/process/status.hpp"
#include "holm/system/condition.hpp"
#include "holm/system/context.hpp"
#include "holm/system/options.hpp"
#include "holm/system/plugin.hpp"
#include "holm/system/timing.hpp"
#include "holm/world/answer.hpp"
#include "holm/world/ask.hpp"
#include "holm/world/call.hpp"
#include "holm/world/commands.hpp"
#include "holm/world/events.hpp"
#include "holm/world/query.hpp"
#include "holm/world/resource.hpp"
#include "holm/world/spawned.hpp"
#include "holm/world/term.hpp"
#include "holm/world/transaction.hpp"
#include "holm/world/untyped_ask.hpp"
#include "holm/world/untyped_events.hpp"
#include "holm/world/untyped_query.hpp"
#include "holm/world/untyped_resources.hpp"
#include "holm/world/value.hpp"
#include "holm/world/values.hpp"
