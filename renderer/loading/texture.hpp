// From a picture in the host's memory to an image on the device.
#pragma once

#include <memory>

#include "gpu/command_context.hpp"
#include "loading/picture.hpp"

/// Copies a picture and its mipmaps to as many levels of `image`, at `corner` in the first.
void upload_mipmaps(gpu::CommandContext& context, Picture picture, bool is_srgb, gpu::Image& image,
                    int levels, glm::ivec2 corner = {0, 0});

/// With all its mipmaps, ready to be sampled.
std::unique_ptr<gpu::Image> make_texture(gpu::CommandContext& context, const Picture& picture,
                                         bool is_srgb);

/// Finishes the commands, and gives what they leave in an image of the kPictureFormat.
Picture read_picture(gpu::CommandContext& context, gpu::Image& image);
