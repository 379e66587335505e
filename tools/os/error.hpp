#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace holm::tools {

/// A failure that the user can act on. Its text is whole lines, fit to print as they are.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The command line is wrong.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// "<what>: <the system's words for `number`>".
inline Error os_error(const std::string& what, int number = errno) {
  return Error{what + ": " + std::generic_category().message(number)};
}

}  // namespace holm::tools
