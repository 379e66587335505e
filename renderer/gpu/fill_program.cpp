#include "gpu/fill_program.hpp"

namespace gpu {
namespace {

#include "shaders/copy.frag.h"
#include "shaders/fill.vert.h"

}  // namespace

Program fill_program(Code fragment) { return {fill_vert, fragment}; }

const Program& copy_program() {
  static const Program program = fill_program(copy_frag);
  return program;
}

}  // namespace gpu
