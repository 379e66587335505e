// Which character a client gets that has given no --name. The names open to it are its login's:
// "pi", "pi 2", "pi 3" and so on.
#pragma once

#include <set>
#include <string>

#include "claims.hpp"

bool is_login_name(const std::string& login, const std::string& name);

/// The first of the owner's own that is not in use, or else the first that is nobody's.
std::string choose_name(const std::string& login, const std::string& owner, const Owners& owners,
                        const std::set<std::string>& in_use);
