// HTTP on loopback, for the one who has the token. cpp-httplib stays behind this header.
//
// The token is the first part of every path. A cookie would go to every other port of the machine
// too, and a header cannot be given to the scripts that the page imports.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <thread>

#include "tools/editor/server/api.hpp"

namespace httplib {
class Server;
}

namespace holm::editor {

class WebServer {
 public:
  /// The file for a path below the token, if there is one.
  using Files = std::function<std::optional<std::filesystem::path>(const std::string&)>;

  /// Port 0 is any that is free. Throws an Error if it cannot listen.
  WebServer(int port, Api api, Files files);
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  ~WebServer();

  /// With the token.
  [[nodiscard]] std::string address() const;

 private:
  std::unique_ptr<httplib::Server> server_;
  std::string token_;
  int port_;
  std::thread thread_;
};

}  // namespace holm::editor
