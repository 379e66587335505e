#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace holm::text {

/// Suggests one of very many names, for very many unknown ones.
class SpellChecker {
 public:
  explicit SpellChecker(std::vector<std::string> names);

  /// `did you mean "x"?`, or nothing.
  const std::string& suggest(const std::string& word);

 private:
  using Letters = std::array<std::uint8_t, 48>;
  static Letters count_letters(const std::string& word);

  std::vector<std::string> names_;
  std::vector<Letters> letters_;
  std::map<std::string, std::string> answers_;
};

}  // namespace holm::text
