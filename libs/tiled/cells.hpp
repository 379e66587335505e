// The tiles of a layer, in any of Tiled's encodings.
#pragma once

#include "libs/tiled/element.hpp"

namespace holm::tiled {

/// Keeps all the layers of a map within the limits together.
class CellReader {
 public:
  Chunks read(const Element& layer);

 private:
  void read_block(const Element& layer, const Element& block, Chunks& chunks);

  std::int64_t cells_ = 0;
  int chunks_ = 0;
};

}  // namespace holm::tiled
