// A client and its server must have the same replicated types, and the same content.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "collections.hpp"
#include "replicated_type.hpp"
#include "wire.hpp"

using SharedManifest = std::shared_ptr<const wire::Manifest>;

/// Declares the frame system "describe", which gives `adopt` this game's manifest and content in
/// its first run and whenever the content changes.
void declare_manifest(holm::Plugin& plugin, const ReplicatedTypes& types,
                      const std::function<void(SharedManifest, Collections)>& adopt);

/// The first few, each on a line that it begins.
std::string differences(const wire::Manifest& ours, const wire::Manifest& servers);
