#include "quads/quad_batches.hpp"

#include <algorithm>

namespace {

#include "shaders/quad.frag.h"
#include "shaders/quad.vert.h"

/// As shaders/quad.vert reads it. Instances of four vertices are slow on a software rasteriser.
struct QuadVertex {
  glm::vec4 position;
  glm::vec4 texel;  ///< And then its place in the quad, in pixels from the middle.
  glm::vec4 bounds;
  glm::vec4 color;
  glm::vec4
      style;  ///< Half the width and height, the radius, and the last level: less 16 if pixelated.
};

/// The last can draw any quad, and the others are cheaper.
enum class QuadFilter : std::uint8_t { kNearest, kLinear, kAny };

/// A change of the filter costs about as much as drawing so many pixels with the dearest.
constexpr float kPixelsOfACall = 4096;
constexpr std::size_t kQuadsInACall = 1 << 14;

struct QuadBatch {
  std::size_t first;
  std::size_t count;
  VkImageView view;
  QuadFilter filter;
  float pixels;
};

QuadBatch batch_of(const Quad& quad, std::size_t index, glm::vec2 viewport) {
  const auto& [corner, right, below, opposite] = quad.corners;
  const glm::vec2 size(glm::length(glm::vec2(right - corner) * viewport) / 2 / corner.w,
                       glm::length(glm::vec2(below - corner) * viewport) / 2 / corner.w);
  const glm::vec4& texels = quad.source.texels;
  const glm::vec2 shown = glm::abs(glm::vec2(texels.z - texels.x, texels.w - texels.y));
  const bool is_square_on =
      corner.w == right.w && corner.w == below.w &&
      std::abs(glm::dot(glm::vec2(right - corner) * viewport,
                        glm::vec2(below - corner) * viewport)) < 0.01F * size.x * size.y;
  const bool is_whole = is_square_on && glm::all(glm::lessThanEqual(shown, size * 1.005F));
  const bool is_plain = quad.source.bounds.z - quad.source.bounds.x == 1 &&
                        quad.source.bounds.w - quad.source.bounds.y == 1;
  QuadFilter filter =
      quad.source.is_pixelated || is_plain ? QuadFilter::kNearest : QuadFilter::kLinear;
  if (!(is_whole || is_plain) || quad.rounding.z > 0) filter = QuadFilter::kAny;
  return {index, 1, quad.source.view, filter, size.x * size.y};
}

void append(std::vector<QuadBatch>& batches, const QuadBatch& next) {
  if (batches.empty() || batches.back().view != next.view || batches.back().filter != next.filter) {
    return batches.push_back(next);
  }
  batches.back().count += next.count;
  batches.back().pixels += next.pixels;
}

std::vector<QuadBatch> make_batches(std::span<const Quad* const> quads, glm::vec2 viewport) {
  std::vector<QuadBatch> exact;
  for (std::size_t i = 0; i < quads.size(); ++i) append(exact, batch_of(*quads[i], i, viewport));
  std::vector<QuadBatch> batches;
  for (QuadBatch& batch : exact) {
    if (batch.pixels < kPixelsOfACall) batch.filter = QuadFilter::kAny;
    append(batches, batch);
  }
  return batches;
}

void write_vertices(const Quad& quad, QuadFilter filter, QuadVertex* vertices) {
  const QuadSource& source = quad.source;
  // A pixel whose middle is on the edge of two texels must not take either by the luck of rounding.
  glm::vec4 texels = source.texels + (source.is_pixelated ? 1.0F / 256 : 0);
  glm::vec4 bounds = source.bounds;
  if (filter != QuadFilter::kAny) {
    const glm::vec4 page(source.page_size, source.page_size);
    texels = (texels + glm::vec4(glm::vec2(bounds), glm::vec2(bounds))) / page;
    bounds = (bounds + glm::vec4(0.5, 0.5, -0.5, -0.5)) / page;
  }
  const glm::vec2 half = glm::vec2(quad.rounding) / 2.0F;
  const glm::vec4 style(half, quad.rounding.z, source.last_level - (source.is_pixelated ? 16 : 0));
  for (int i = 0; i < 4; ++i) {
    const glm::vec4 texel(texels[i % 2 * 2], texels[i / 2 * 2 + 1],
                          half * glm::vec2(i % 2 * 2 - 1, i / 2 * 2 - 1));
    vertices[i] = {quad.corners[i], texel, bounds, quad.color, style};
  }
}

void bind_vertices(gpu::CommandContext& context, std::span<const Quad* const> quads,
                   std::span<const QuadBatch> batches) {
  const gpu::CommandContext::Slice vertices =
      context.scratch(quads.size() * 4 * sizeof(QuadVertex));
  const gpu::CommandContext::Slice indices =
      context.scratch(quads.size() * 6 * sizeof(std::uint16_t));
  auto* index = static_cast<std::uint16_t*>(indices.data);
  for (const QuadBatch& batch : batches) {
    for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
      write_vertices(*quads[i], batch.filter, static_cast<QuadVertex*>(vertices.data) + 4 * i);
      for (const int corner : {0, 1, 2, 2, 1, 3}) *index++ = 4 * i + corner;
    }
  }
  vkCmdBindVertexBuffers(context, 0, 1, &vertices.buffer, &vertices.offset);
  vkCmdBindIndexBuffer(context, indices.buffer, indices.offset, VK_INDEX_TYPE_UINT16);
}

}  // namespace

void draw_quads(Frame& frame, gpu::RenderPass& pass, std::span<const Quad* const> quads,
                glm::vec2 pixels, bool samples_depth) {
  static const gpu::Program program{
      quad_vert, quad_frag, {gpu::VertexStream::of_vectors(5, VK_VERTEX_INPUT_RATE_VERTEX)}};
  while (!quads.empty()) {
    const std::span part = quads.first(std::min(quads.size(), kQuadsInACall));
    quads = quads.subspan(part.size());
    const std::vector<QuadBatch> batches = make_batches(part, pixels);
    bind_vertices(frame.context, part, batches);
    for (const QuadBatch& batch : batches) {
      pass.use(program,
               {.constants = {samples_depth ? 1U : 0U, batch.filter != QuadFilter::kAny ? 1U : 0U},
                .blend = gpu::Blend::kOver});
      gpu::Sampling sampling = gpu::Sampling::plain(
          batch.filter == QuadFilter::kNearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
      sampling.mipmaps = batch.filter == QuadFilter::kAny;
      sampling.blends_levels = false;
      pass.bind(gpu::Descriptor{gpu::kFirstMap,
                                {},
                                {frame.pipelines.sampler(sampling), batch.view,
                                 VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}});
      vkCmdDrawIndexed(frame.context, 6 * batch.count, 1, 6 * batch.first, 0, 0);
      ++frame.draw_calls;
    }
  }
}
