#include <grpc/support/log.h>

#include <cstdlib>
#include <holm/holm.hpp>
#include <stdexcept>

#include "client/client.hpp"
#include "server/server.hpp"
#include "types.hpp"

// gRPC's own resolver knows only DNS and /etc/hosts, and so no `.local` name. It makes its choice
// as the SDK connects to the kernel, which is before the block below.
[[gnu::constructor]] static void use_system_resolver() {
  ::setenv("GRPC_DNS_RESOLVER", "native", 1);
}

HOLM_PLUGIN(plugin) {
  const auto& options = plugin.options<Options>();
  if (!(options.grace >= 0 && options.patience >= 0 && options.delay >= 0 && options.delay <= 1)) {
    throw std::invalid_argument(
        "grace and patience must be 0 or more, and delay from 0 to 1; change [options.net]");
  }
  // Anybody could fill the log with failed handshakes. The package reports what matters itself.
  gpr_set_log_function([](gpr_log_func_args*) {});

  const Settings settings = read_settings();
  if (!settings.serve.empty()) declare_server(plugin, settings);
  if (!settings.join.empty()) declare_client(plugin, settings);
}
