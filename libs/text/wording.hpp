// Users' words in messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace holm::text {

/// In double quotes, on one line, and cut short if it is long.
std::string quote(std::string_view text);

/// `"a", "b" and "c"`, cut short if there are many.
std::string quote_all(const std::vector<std::string>& words);

/// `did you mean "x"?` if one of `known` is close to `word`; otherwise `fallback`.
std::string suggest(std::string_view word, const std::vector<std::string>& known,
                    const std::string& fallback);

/// As suggest(), falling back on `the <plural> are "a" and "b"`.
std::string suggest_or_list(std::string_view word, const std::vector<std::string>& known,
                            const std::string& plural);

}  // namespace holm::text
