#include "page.hpp"

#include <algorithm>
#include <charconv>

#include "report_once.hpp"

namespace {

constexpr Rgba kWhite{1, 1, 1, 1};
constexpr Rgba kHeadingColor{0.6F, 0.65F, 0.73F, 1};
constexpr Rgba kBarColor{0.3F, 0.62F, 0.95F, 1};
constexpr Rgba kButtonColor{0.2F, 0.24F, 0.33F, 1};
constexpr Rgba kSidebarColor{0.06F, 0.08F, 0.11F, 0.95F};
constexpr std::size_t kMaxRows = 1000;

Rgba color_or(std::string_view text, const Rgba& fallback) {
  if (text.empty()) return fallback;
  std::uint32_t bits = 0;
  if (text[0] != '#' || (text.size() != 7 && text.size() != 9) ||
      std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end()) {
    report_once('"' + std::string(text) + R"(" is no colour; write one such as "#ff8000")");
    return fallback;
  }
  if (text.size() == 7) bits = bits << 8U | 0xFFU;
  const auto part = [&](unsigned shift) { return (bits >> shift & 0xFFU) / 255.0F; };
  return {part(24), part(16), part(8), part(0)};
}

float positive_or(float given, float fallback) { return given > 0 ? given : fallback; }

/// Gives the answers that it has, and queues the other questions, to ask in one batch.
template <class Answer>
struct AskCache {
  std::map<std::string, Answer, std::less<>> cache;
  std::vector<holm::String> pending;

  Answer operator[](const holm::String& question) {
    const auto [found, is_new] = cache.try_emplace(question.str());
    if (is_new) pending.push_back(question);
    return found->second;
  }

  /// False if there was nothing to ask.
  template <class Argument>
  bool ask(holm::Entity player, const auto& system) {
    if (pending.empty()) return false;
    std::vector<Argument> arguments;
    arguments.reserve(pending.size());
    for (const holm::String& question : pending) arguments.push_back({player, question});
    const auto answers = system(arguments);
    for (std::size_t i = 0; answers && i < pending.size(); ++i)
      cache[pending[i].str()] = (*answers)[i];
    pending.clear();
    return true;
  }
};

class PageBuilder {
 public:
  explicit PageBuilder(const PageSources& sources) : sources_(sources) {}

  // An answer can make more widgets visible, so the page is rebuilt until nothing is left to ask.
  Page make(std::string_view view, std::string_view sidebar) && {
    for (bool has_asked = true; has_asked;) {
      page_ = {};
      shown_.clear();
      if (const ViewDefinition* found = sidebar.empty() ? nullptr : sources_.views.find(sidebar))
        add_root(*found, true);
      if (const ViewDefinition* found = view.empty() ? nullptr : sources_.views.find(view))
        add_root(*found, false);
      has_asked = verdicts_.ask<deps::content::Question>(sources_.player, sources_.test);
      has_asked |= offers_.ask<deps::content::Group>(sources_.player, sources_.offers);
    }
    std::ranges::stable_partition(page_.roots, [](const RootPanel& root) { return !root.pauses; });
    return std::move(page_);
  }

 private:
  bool holds(const holm::String& condition) {
    if (condition.empty()) return true;
    const deps::content::Verdict verdict = verdicts_[condition];
    if (verdict.error.view().starts_with("column")) {
      report_once("a view's condition \"" + condition.str() + "\" is wrong at " +
                  verdict.error.str());
    }
    return verdict.holds;
  }

  // A view is shown once at most, which also ends a cycle of them.
  bool is_shown(const View& view) {
    if (!shown_.insert(view.id).second || !holds(view.condition)) return false;
    if (view.key.empty()) return true;
    const bool was_open = std::ranges::count(sources_.state.open, view.id) > 0;
    if (was_open == sources_.presses.toggles(view.key)) return false;
    page_.open.push_back(view.id.str());
    return true;
  }

  void add_root(const ViewDefinition& definition, bool is_sidebar) {
    const View& view = definition.view;
    if (!is_shown(view)) return;
    const std::size_t position = page_.roots.size();
    const Anchor anchor = view.anchor == Anchor::inside
                              ? Anchor::top_left
                              : std::min(view.anchor, Anchor::bottom_right);
    page_.roots.push_back(
        {view.id.str(), anchor, is_sidebar, view.menu || view.pauses, view.pauses});
    Box box = panel_for(definition, is_sidebar ? kSidebarColor : Rgba(), view.id.str());
    if (is_sidebar) box.width = positive_or(box.width, 280);
    page_.roots[position].box = std::move(box);
  }

  void include(const ViewDefinition& definition, const std::string& outer, Box& panel) {
    const View& view = definition.view;
    if (view.anchor != Anchor::inside) return add_root(definition, false);
    if (!is_shown(view)) return;
    Box box = panel_for(definition, {}, view.key.empty() ? outer : view.id.str());
    if (!box.children.empty()) panel.children.push_back(std::move(box));
  }

  /// `closable` is the view that its buttons close.
  Box panel_for(const ViewDefinition& definition, const Rgba& background,
                const std::string& closable) {
    const View& view = definition.view;
    Box panel{.color = color_or(view.background, background),
              .is_row = view.row,
              .gap = 10,
              .width = view.width};
    panel.padding = panel.color[3] > 0 ? 16 : 0;
    const std::vector<Widget> widgets = definition.widgets();
    for (std::size_t i = 0; i < widgets.size(); ++i) {
      const Widget& widget = widgets[i];
      if (!holds(widget.condition)) continue;
      Box::ButtonAction on_press{widget.action, {}, widget.closes ? closable : ""};
      if (definition.record != nullptr) on_press.effects = definition.record->widgets[i].effects;
      if (widget.kind != WidgetKind::panel) {
        add_widget(widget, on_press, panel.children);
      } else if (const ViewDefinition* inner = sources_.views.find(widget.view)) {
        include(*inner, closable, panel);
      }
    }
    for (const ViewDefinition* inner : sources_.views.contributions_to(view.id))
      include(*inner, closable, panel);
    return panel;
  }

  static Box box_for(const Widget& widget, Box::Kind kind, std::string text, const Rgba& color) {
    return {.kind = kind,
            .text = std::move(text),
            .color = color_or(widget.color, color),
            .size = positive_or(widget.size, kind == Box::Kind::kBar ? 15 : 20),
            .bold = widget.bold,
            .align = kind == Box::Kind::kText ? static_cast<int>(widget.align) / 2.0F : 0.5F,
            .width = widget.width,
            .height = widget.height,
            .stretches = widget.width <= 0};
  }

  void add_widget(const Widget& widget, const Box::ButtonAction& on_press,
                  std::vector<Box>& boxes) {
    Bindings& bindings = sources_.bindings;
    const auto add = [&](Box::Kind kind, const Rgba& color) -> Box& {
      return boxes.emplace_back(box_for(widget, kind, bindings.text(widget.text), color));
    };
    if (widget.kind == WidgetKind::text) {
      add(Box::Kind::kText, kWhite);
    } else if (widget.kind == WidgetKind::bar) {
      const double fill_fraction =
          bindings.number(widget.value) / (widget.max.empty() ? 1 : bindings.number(widget.max));
      add(Box::Kind::kBar, kBarColor).fill_fraction =
          fill_fraction > 0 ? std::min(fill_fraction, 1.0) : 0;
    } else if (widget.kind == WidgetKind::image) {
      add(Box::Kind::kImage, kWhite).image = widget.image;
    } else if (widget.kind == WidgetKind::button) {
      add(Box::Kind::kButton, kButtonColor).on_press = on_press;
    } else if (widget.kind == WidgetKind::list) {
      boxes.push_back(table_for(widget));
    } else {
      for (const deps::content::Offer& offer : offers_[widget.group].actions) {
        Box& button =
            boxes.emplace_back(box_for(widget, Box::Kind::kButton, offer.text.str(), kButtonColor));
        button.is_enabled = offer.enabled;
        button.on_press = {offer.id, {}, on_press.closes};
      }
    }
  }

  // The pattern is cut at its tabs before values go in, so a value cannot make a column.
  Box table_for(const Widget& widget) {
    const auto take_cell = [](std::string_view& row) {
      const std::string_view cell = row.substr(0, row.find('\t'));
      row.remove_prefix(std::min(cell.size() + 1, row.size()));
      return cell;
    };
    const holm::Value list = sources_.bindings.value(widget.value);
    const bool is_list =
        list && list.shape().element != nullptr && list.shape().kind != holm::Kind::kEnum;
    if (list && !is_list)
      report_once("a view cannot list " + widget.value.str() + ", which is no list");
    if (is_list && list.size() > kMaxRows) {
      report_once("a view lists only the first " + std::to_string(kMaxRows) + " elements of " +
                  widget.value.str() + "; show a shorter list");
    }
    Box table{.is_row = true, .gap = 20};
    std::string_view heading = widget.heading;
    for (std::string_view row = widget.text.empty() ? "{.}" : widget.text.view(); !row.empty();) {
      const bool is_first = table.children.empty();
      Box& column = table.children.emplace_back(Box{.gap = 2});
      const auto add = [&](std::string text, const Rgba& color) {
        std::ranges::replace(text, '\n', ' ');
        Box& cell =
            column.children.emplace_back(box_for(widget, Box::Kind::kText, std::move(text), color));
        if (is_first) cell.align = 0;
      };
      if (!widget.heading.empty()) add(sources_.bindings.text(take_cell(heading)), kHeadingColor);
      const std::string_view pattern = take_cell(row);
      for (std::size_t i = 0; is_list && i < std::min(list.size(), kMaxRows); ++i) {
        add(sources_.bindings.text(pattern, list.at(i)), kWhite);
      }
    }
    return table;
  }

  const PageSources& sources_;
  AskCache<deps::content::Verdict> verdicts_;
  AskCache<deps::content::Offers> offers_;
  Page page_;
  std::set<std::string_view> shown_;
};

}  // namespace

Page make_page(std::string_view view, std::string_view sidebar, const PageSources& sources) {
  return PageBuilder(sources).make(view, sidebar);
}
