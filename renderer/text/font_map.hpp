// The game's font and the system's, as Pango sees them.
#pragma once

#include <pango/pango.h>

#include <assets/file.hpp>
#include <memory>
#include <optional>
#include <string>

struct GObjectUnref {
  void operator()(void* object) const { g_object_unref(object); }
};
template <class Object>
using GObjectPtr = std::unique_ptr<Object, GObjectUnref>;

class FontMap {
 public:
  /// `name` is a family, unless there is an `asset`.
  FontMap(const std::string& name, const std::optional<assets::File>& asset);
  FontMap(const FontMap&) = delete;
  FontMap& operator=(const FontMap&) = delete;
  ~FontMap();

  [[nodiscard]] PangoContext* context() const { return context_.get(); }
  [[nodiscard]] const std::string& family() const { return family_; }
  /// What the user should be told, if the font is not the one asked for.
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  void add_asset(const assets::File& asset);

  /// The asset's bytes. Fonts are mapped into memory, where a file that is rewritten would crash.
  int copy_ = -1;
  GObjectPtr<PangoFontMap> map_;
  GObjectPtr<PangoContext> context_;
  std::string family_;
  std::string error_;
};
