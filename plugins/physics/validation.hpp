// Whether an object's numbers can be given to Bullet. The first time that they cannot, it is
// reported.
#pragma once

#include "physics_object.hpp"

bool has_usable_numbers(holm::Entity entity, const Transform& transform, const Collider& collider,
                        const Body* body);
bool has_usable_numbers(holm::Entity entity, const Transform& transform,
                        const Character& character);
