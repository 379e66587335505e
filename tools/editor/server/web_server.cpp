#include "tools/editor/server/web_server.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <httplib.h>
#include <openssl/crypto.h>
#include <sys/random.h>

#include "libs/text/json_writer.hpp"
#include "tools/editor/server/content/workspace.hpp"

namespace holm::editor {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kLargestRequest = std::size_t{16} << 20U;
constexpr std::size_t kThreads = 32;

// With trusted types, not even a package's script can turn a record's text into markup.
const httplib::Headers kHeaders{
    {"Content-Security-Policy",
     "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

const std::map<std::string, const char*> kMediaTypes{{".html", "text/html; charset=utf-8"},
                                                     {".js", "text/javascript; charset=utf-8"},
                                                     {".css", "text/css; charset=utf-8"},
                                                     {".svg", "image/svg+xml"}};

std::string new_token() {
  std::string bytes(24, '\0');
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw tools::os_error("cannot make a token");
  return absl::WebSafeBase64Escape(bytes);
}

void refuse(httplib::Response& response, int status, const std::string& why) {
  response.status = status;
  response.set_content(absl::StrCat("{\"error\": ", text::json_string(why), "}\n"),
                       "application/json");
}

// Another site can make a browser send requests here, under its own name or with its own origin.
std::optional<std::string> why_forbidden(const httplib::Request& request, int port,
                                         const std::string& token) {
  const std::string host = request.get_header_value("Host");
  if (host != absl::StrCat(kLoopback, ":", port) && host != absl::StrCat("localhost:", port))
    return "the editor answers only as 127.0.0.1 or localhost, with its own port";
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return "the editor answers only its own page";
  const std::string prefix = absl::StrCat("/", token, "/");
  if (request.path.size() < prefix.size() ||
      CRYPTO_memcmp(request.path.data(), prefix.data(), prefix.size()) != 0)
    return "this needs the editor's token; open the whole address that `holm editor` printed";
  return std::nullopt;
}

Json::Value members_of(const httplib::Request& request) {
  if (request.method != "POST") {
    Json::Value members;
    for (const auto& [key, value] : request.params) members[key] = value;
    return members;
  }
  const content::Document body("the request", request.body, content::Document::Format::kJson);
  if (body.error) throw tools::Error(body.error->text());
  return body.root();
}

void answer(const std::map<std::string, Api::Route>& routes, const httplib::Request& request,
            httplib::Response& response) try {
  const auto route = routes.find(request.matches[1]);
  if (route == routes.end()) return refuse(response, 404, "there is no such route");
  response.set_content(route->second(Request(members_of(request))),
                       "application/json; charset=utf-8");
} catch (const Conflict& conflict) {
  refuse(response, 409, conflict.what());
} catch (const Unavailable& unavailable) {
  refuse(response, 503, unavailable.what());
} catch (const std::exception& error) {
  refuse(response, 400, error.what());
}

}  // namespace

WebServer::WebServer(int port, Api api, Files files)
    : server_(std::make_unique<httplib::Server>()), token_(new_token()), port_(port) {
  httplib::Server& server = *server_;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_default_headers(kHeaders).set_payload_max_length(kLargestRequest);
  server.set_tcp_nodelay(true).set_keep_alive_max_count(1000).set_keep_alive_timeout(2);
  // The default would let another process share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_pre_routing_handler([this](const auto& request, httplib::Response& response) {
    // Compressing takes longer than loopback needs for the plain text.
    const_cast<httplib::Request&>(request).headers.erase("Accept-Encoding");
    const std::optional<std::string> why = why_forbidden(request, port_, token_);
    if (!why) return httplib::Server::HandlerResponse::Unhandled;
    refuse(response, 403, *why);
    response.set_header("Connection", "close");
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/[^/]+/api/([a-z/]{1,40})",
             [routes = std::move(api.reads)](const auto& request, auto& response) {
               answer(routes, request, response);
             });
  server.Post("/[^/]+/api/([a-z/]{1,40})",
              [routes = std::move(api.writes)](const auto& request, auto& response) {
                answer(routes, request, response);
              });
  server.Get("/[^/]+/(.{0,1000})", [files = std::move(files)](const auto& request, auto& response) {
    const std::optional<fs::path> file = files(request.matches[1]);
    const std::optional<std::string> bytes = file ? content::read_bytes(*file) : std::nullopt;
    if (!bytes) return refuse(response, 404, "there is no such file");
    response.set_content(*bytes, kMediaTypes.at(file->extension()));
  });

  if (port == 0) port_ = server.bind_to_any_port(kLoopback);
  if (port == 0 ? port_ < 0 : !server.bind_to_port(kLoopback, port))
    throw tools::Error(
        absl::StrCat("cannot listen on port ", port, "; choose another with --port"));
  thread_ = std::thread([&server] { server.listen_after_bind(); });
}

WebServer::~WebServer() {
  server_->stop();
  thread_.join();
}

std::string WebServer::address() const {
  return absl::StrCat("http://", kLoopback, ":", port_, "/", token_, "/");
}

}  // namespace holm::editor
