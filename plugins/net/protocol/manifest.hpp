// A client and its server must have the same replicated types, and the same content.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "collections.hpp"
#include "replicated_type.hpp"
#include "wire.hpp"

using SharedManifest = std::shared_ptr<const wire::Manifest>;

/// Declares the frame system "describe", which gives `on_update` this game's manifest and content
/// in its first run and whenever the content changes.
void declare_manifest(holm::Plugin& plugin, const ReplicatedTypes& types,
                      const std::function<void(SharedManifest, Collections)>& on_update);
