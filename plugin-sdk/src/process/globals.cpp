#include "process/globals.hpp"

#include <atomic>
#include <stdexcept>

namespace holm::detail {
namespace {

std::atomic<Connection*> global_connection = nullptr;
std::atomic<const Catalogue*> global_catalogue = nullptr;

template <class T>
T& require_set(T* global) {
  if (global == nullptr) throw std::logic_error("nothing can be posted before HOLM_PLUGIN's block");
  return *global;
}

}  // namespace

void set_process_globals(Connection& connection, const Catalogue& catalogue) {
  global_connection = &connection;
  global_catalogue = &catalogue;
}

const Catalogue& process_catalogue() { return require_set(global_catalogue.load()); }

Connection& process_connection() { return require_set(global_connection.load()); }

}  // namespace holm::detail
