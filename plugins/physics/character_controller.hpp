#pragma once

#include "physics_world.hpp"

/// Moves a character by one tick: along walls, up steps and slopes, and down with the ground.
void walk(Space& space, Thing& thing, Character& character, Transform& place, float dt);
