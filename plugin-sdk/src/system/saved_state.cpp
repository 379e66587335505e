// Private state that a save hook returns as a declared struct. Its bytes are a holm.v1.Type whose
// default is the value, so they say what layout they have.
#include <stdexcept>
#include <string>

#include "data/packing.hpp"
#include "data/shape.hpp"
#include "holm/system/detail/hooks.hpp"
#include "holm/v1/types.pb.h"
#include "process/run.hpp"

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
  v1::Type state;
  const google::protobuf::LogSilencer silence;
  // The kernel has brought any struct into this layout.
  if (!state.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      state.shape().kind() != v1::KIND_STRUCT || state.shape().size() != shape.size) {
    throw std::runtime_error("the saved state is no " + std::string(shape.name) +
                             ", but bytes; take it as the build that saved it did");
  }
  unpack_value(shape, state.default_value().data(), state.default_value().heap(), value);
}

}  // namespace holm::detail
