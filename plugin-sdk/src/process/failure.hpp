// How the reason for a failure or a refusal gets to the kernel.
#pragma once

#include <string>
#include <string_view>

namespace holm::detail {

class Connection;

/// `text` if it is UTF-8, which is all that protobuf carries in a string; otherwise, escaped.
std::string as_utf8(std::string_view text);

/// The message of the exception that is being handled.
std::string current_reason();

/// Tells the kernel of the exception that is being handled, and waits for it to end the stream.
void report_failure(Connection& connection);

}  // namespace holm::detail
