#include "kernel/files/signature.hpp"

#include <cerrno>
#include <cstring>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

std::string Signature::bytes() const {
  return std::string(magic).append(reinterpret_cast<const char*>(&version), sizeof version);
}

absl::StatusOr<std::uint32_t> Signature::check(std::string_view start) const {
  if (!magic.starts_with(start.substr(0, magic.size()))) {
    return absl::InvalidArgumentError(absl::StrCat("it is not a Holm ", noun));
  }
  if (start.size() < kSize) return absl::DataLossError("it is cut short");
  std::uint32_t found = 0;
  std::memcpy(&found, &start[magic.size()], sizeof found);
  if (found == 0) return absl::DataLossError("it is damaged: it has no version");
  if (found <= version) return found;
  return absl::UnimplementedError(absl::StrCat("it is from a newer Holm: its format is version ",
                                               found, ", and this one reads up to version ",
                                               version));
}

}  // namespace holm::kernel
