#pragma once

#include "physics_world.hpp"

/// Brings `contacts` up to date, with an event for each change.
void report_contacts(PhysicsWorld& world, Contacts& contacts, holm::Writer<Touched> touched,
                     holm::Writer<Parted> parted);
