// An area that Recast makes and Detour searches. Its data is one of Detour's tiles.
#pragma once

#include "area.hpp"
#include "geometry.hpp"

/// Throws std::runtime_error, with the cause and the way out.
std::vector<std::uint8_t> bake_mesh(const NavMesh& settings, std::span<const Solid> solids);
std::shared_ptr<const Area> open_mesh(std::span<const std::uint8_t> data);
