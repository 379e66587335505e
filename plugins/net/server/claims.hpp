// Who owns each character. The first client to play one claims it, and the host can release it.
#pragma once

#include <cstdint>
#include <functional>
#include <holm/holm.hpp>
#include <map>
#include <string>
#include <string_view>

#include "types.hpp"

/// The owner of each claimed character, by its name.
using Owners = std::map<std::string, std::string>;

/// Declares `release`, and the frame system `claim`, which gives `on_update` the owners.
void declare_claims(holm::Plugin& plugin, const std::function<void(Owners)>& on_update);

/// Empty if that visit has shown no secret.
holm::String owner_of_visit(const NetCredentials& credentials, std::uint64_t visit);

/// What a client is told that asks for another's character.
std::string claimed_name_error(std::string_view name);
