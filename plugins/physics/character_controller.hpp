#pragma once

#include "physics_world.hpp"

/// Moves a character by one tick: along walls, up steps and slopes, and down with the ground.
void move_character(PhysicsWorld& world, PhysicsObject& object, Character& character,
                    Transform& transform, float dt);
