#include "process/failure.hpp"

#include <absl/strings/escaping.h>

#include <cstdio>
#include <exception>

#include "holm/v1/plugin.pb.h"
#include "process/connection.hpp"
#include "process/crash.hpp"

namespace holm::detail {

std::string as_utf8(std::string_view text) {
  const google::protobuf::LogSilencer silence;
  const std::string copy(text);
  v1::Failed probe;
  probe.set_reason(copy);
  return probe.ParseFromString(probe.SerializeAsString()) ? copy : absl::CHexEscape(copy);
}

std::string current_reason() {
  try {
    throw;
  } catch (const std::exception& error) {
    return as_utf8(error.what());
  } catch (const char* text) {
    return as_utf8(text);
  } catch (const std::string& text) {
    return as_utf8(text);
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

void report_failure(Connection& connection) {
  clear_running_system();
  std::fflush(stdout);
  v1::FromPlugin failure;
  failure.mutable_failed()->set_reason(current_reason());
  connection.send(failure);
  connection.finish();
}

}  // namespace holm::detail
