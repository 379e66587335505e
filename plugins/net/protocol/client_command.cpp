#include "client_command.hpp"

#include "codec.hpp"

bool is_valid_command(const wire::ClientCommand& command, const ReplicatedTypes& types) {
  return command.type() < types.size() && types[command.type()].goes_to_server() &&
         is_well_formed(*types[command.type()].type->shape, command.value(), Trust::kClient);
}
