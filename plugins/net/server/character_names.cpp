#include "character_names.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

bool is_login_name(const std::string& login, const std::string& name) {
  if (!name.starts_with(login + ' ')) return name == login;
  return std::ranges::all_of(name.substr(login.size() + 1), absl::ascii_isdigit);
}

std::string choose_name(const std::string& login, const std::string& owner, const Owners& owners,
                        const std::set<std::string>& in_use) {
  std::string own;
  for (const auto& [name, its_owner] : owners) {
    if (its_owner != owner || !is_login_name(login, name) || in_use.contains(name)) continue;
    // In the order of text, "pi 10" comes before "pi 2".
    if (own.empty() || name.size() < own.size()) own = name;
  }
  if (!own.empty()) return own;
  std::string name = login;
  for (int n = 2; owners.contains(name) || in_use.contains(name); ++n)
    name = login + ' ' + std::to_string(n);
  return name;
}
