#pragma once

namespace holm::detail {

class Catalogue;
class Link;

/// Lets holm::Posts name types, and holm::post reach the kernel. Both must last as long as the
/// process.
void open_posts(Link& link, const Catalogue& catalogue);

/// Throws std::logic_error before open_posts().
const Catalogue& catalogue_of_process();

}  // namespace holm::detail
