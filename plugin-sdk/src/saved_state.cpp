// Private state that a save hook returns as a declared struct. Its bytes are a holm.v1.Type whose
// default is the value, so they say what layout they have.
#include <stdexcept>
#include <string>

#include "hello.hpp"
#include "holm/detail/hooks.hpp"
#include "holm/v1/types.pb.h"
#include "packing.hpp"
#include "run.hpp"

namespace holm::detail {

void StateOut::write(std::span<const std::byte> bytes) const {
  static_cast<Run*>(run)->set_state(bytes);
}

void StateOut::write(const Shape& shape, const void* value) const {
  v1::Type state;
  describe_layout(shape, *state.mutable_shape());
  v1::Values& values = *state.mutable_default_value();
  values.set_data(pack_value(shape, value, *values.mutable_heap()));
  const std::string bytes = state.SerializeAsString();
  write(std::as_bytes(std::span(bytes)));
}

void StateIn::read(const Shape& shape, void* value) const {
  v1::Shape wanted;
  describe_layout(shape, wanted);
  v1::Type state;
  const google::protobuf::LogSilencer silence;
  if (!state.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      state.shape().SerializeAsString() != wanted.SerializeAsString()) {
    throw std::runtime_error("the saved state does not have the fields of " +
                             std::string(shape.name) +
                             "; load it with the build that saved it. State whose layout changes "
                             "belongs in a resource, or in bytes with a version of your own");
  }
  unpack_value(shape, state.default_value().data(), state.default_value().heap(), value);
}

}  // namespace holm::detail
