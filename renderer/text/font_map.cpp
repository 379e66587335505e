#include "text/font_map.hpp"

#include <pango/pangofc-fontmap.h>
#include <pango/pangoft2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <span>
#include <stdexcept>

namespace {

// Under its own name, the asset could lose to another version of it on the system.
constexpr const char* kAssetFamily = "Holm asset";

const FcChar8* fc_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

// The other sizes are scaled from the outlines, so hints and bitmaps for one size would be wrong.
void prefer_outlines(FcPattern* wanted, void* /*data*/) {
  FcPatternAddBool(wanted, FC_HINTING, FcFalse);
  FcPatternAddBool(wanted, FC_SCALABLE, FcTrue);
}

}  // namespace

FontMap::FontMap(const std::string& name, const std::optional<assets::File>& asset)
    : map_(pango_ft2_font_map_new()), family_(asset ? "sans-serif" : name + ",sans-serif") {
  pango_fc_font_map_set_default_substitute(PANGO_FC_FONT_MAP(map_.get()), prefer_outlines, nullptr,
                                           nullptr);
  try {
    if (asset) add_asset(*asset);
  } catch (const std::runtime_error& error) {
    error_ = "the font \"" + name + "\" cannot be used: " + error.what() + "; another stands in";
  }
  const FcFontSet* installed = FcConfigGetFonts(nullptr, FcSetSystem);
  if ((installed == nullptr || installed->nfont == 0) && !family_.starts_with(kAssetFamily)) {
    error_ = "there is no font to draw text with; install fonts-dejavu-core";
  }
  context_.reset(pango_font_map_create_context(map_.get()));
  pango_context_set_round_glyph_positions(context_.get(), FALSE);
}

FontMap::~FontMap() {
  context_.reset();
  // The map and its fonts refer to each other.
  pango_fc_font_map_shutdown(PANGO_FC_FONT_MAP(map_.get()));
  if (copy_ >= 0) ::close(copy_);
}

void FontMap::add_asset(const assets::File& asset) {
  const std::ifstream source(asset.path(), std::ios::binary);
  copy_ = ::memfd_create("font", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(copy_);
  std::ofstream(path, std::ios::binary) << source.rdbuf();

  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(),
                                                              FcConfigDestroy);
  if (FcConfigAppFontAddFile(config.get(), fc_text(path.c_str())) == FcFalse) {
    throw std::runtime_error("it is not a whole TrueType or OpenType font");
  }
  const FcFontSet* added = FcConfigGetFonts(config.get(), FcSetApplication);
  for (FcPattern* font : std::span(added->fonts, added->nfont)) {
    FcPatternDel(font, FC_FAMILY);
    FcPatternAddString(font, FC_FAMILY, fc_text(kAssetFamily));
  }
  pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map_.get()), config.get());
  family_ = std::string(kAssetFamily) + ",sans-serif";
}
