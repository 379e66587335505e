#include "settings.hpp"

#include <absl/strings/ascii.h>
#include <openssl/pem.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "libs/text/encoding.hpp"
#include "secret.hpp"

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The text of the file that a variable names, if it names one.
std::string text_of(const char* name) {
  const std::string path = variable(name);
  if (path.empty()) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  std::string text(absl::StripAsciiWhitespace(holm::text::without_byte_order_mark(bytes.str())));
  if (text.empty()) throw std::runtime_error(path + " is empty, or cannot be read");
  if (text.find('\0') != std::string::npos)
    throw std::runtime_error(path + " is not UTF-8 text; save it as that");
  return text;
}

// gRPC would only say that it cannot listen or connect.
void check_tls(const Settings& settings) {
  const auto reader = [](const std::string& text) {
    return std::unique_ptr<BIO, decltype(&BIO_free)>(BIO_new_mem_buf(text.c_str(), -1), BIO_free);
  };
  const auto no_password = [](char*, int, int, void*) { return -1; };
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      PEM_read_bio_X509(reader(settings.certificate).get(), nullptr, no_password, nullptr),
      X509_free);
  if (!certificate)
    throw std::runtime_error(variable("HOLM_NET_TLS_CERT") + " holds no certificate in PEM form");
  if (settings.key.empty()) return;
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(reader(settings.key).get(), nullptr, no_password, nullptr),
      EVP_PKEY_free);
  if (!key || X509_check_private_key(certificate.get(), key.get()) != 1) {
    throw std::runtime_error(variable("HOLM_NET_TLS_KEY") +
                             " is not the certificate's key, in PEM form and with no password");
  }
}

}  // namespace

Settings read_settings() {
  Settings settings{.serve = variable("HOLM_NET_SERVE"), .join = variable("HOLM_NET_JOIN")};
  if (settings.serve.empty() && settings.join.empty()) return settings;
  settings.session = std::stoull(variable("HOLM_NET_SESSION"));
  settings.name = variable("HOLM_NET_NAME");
  settings.any_name = settings.name.empty();
  if (settings.any_name) settings.name = variable("USER").substr(0, 28);
  if (settings.name.empty()) settings.name = "Guest";
  if (!settings.join.empty()) settings.secret = load_or_create_secret();
  settings.token = text_of("HOLM_NET_TOKEN_FILE");
  settings.certificate = text_of("HOLM_NET_TLS_CERT");
  settings.key = text_of("HOLM_NET_TLS_KEY");
  if (!settings.certificate.empty()) check_tls(settings);
  return settings;
}
