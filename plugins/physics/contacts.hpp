#pragma once

#include "physics_world.hpp"

/// Brings `contacts` up to the space, with an event for each change.
void report_contacts(Space& space, Contacts& contacts, holm::Writer<Touched> touched,
                     holm::Writer<Parted> parted);
