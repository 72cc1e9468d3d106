#include "homework/assignment/formulas.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace homework::assignment {
namespace {

using Text = std::u16string_view;

constexpr Text subscripts = u"₀₁₂₃₄₅₆₇₈₉ₓᵧᵢ";
constexpr Text superscripts = u"⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

std::string element(const std::string& tag, const std::string& content) {
  return "<" + tag + ">" + content + "</" + tag + ">";
}

std::string utf8(Text text) {
  std::string bytes;
  return icu::UnicodeString(text.data(), static_cast<std::int32_t>(text.size())).toUTF8String(bytes);
}

class Formula {
 public:
  explicit Formula(Text text) : rest_(text) {}

  /// Up to one of the characters in `ends`, which is taken too.
  std::string row(Text ends = u"") {
    std::string items;
    while (!rest_.empty() && ends.find(rest_[0]) == Text::npos) {
      if (take(u" \n").empty()) items += with_scripts(atom());
    }
    ended_by_ = rest_.empty() ? u']' : next(1)[0];
    return element("mrow", items);
  }

 private:
  Text next(std::size_t count) {
    const Text taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  Text take(Text characters) { return next(rest_.find_first_not_of(characters)); }

  std::string atom() {
    if (const Text digits = take(u"0123456789."); !digits.empty()) return element("mn", utf8(digits));
    for (const Text name : {u"sinc", u"sin", u"cos", u"det", u"nan", u"inf"}) {
      if (rest_.starts_with(name)) return "<mi class=name>" + utf8(next(name.size())) + "</mi>";
    }
    const Text c = next(1);
    if (c == u"(") {
      const std::string inside = row(u")");
      const std::string open = inside.find("<mfrac>") == std::string::npos ? "<mo stretchy=false>" : "<mo>";
      return element("mrow", open + "(</mo>" + inside + open + ")</mo>");
    }
    if (c == u"[") return matrix();
    if (c == u"~") return "<mspace width=1.5em></mspace>";
    if (c != u"{") return element(u_isalpha(c[0]) != 0 || c == u"∂" ? "mi" : "mo", utf8(c));
    const std::string above = row(u"/");
    return element("mfrac", above + row(u"}"));
  }

  std::string matrix() {
    std::string rows;
    do {
      std::string cells;
      do {
        cells += element("mtd", row(u",;]"));
      } while (ended_by_ == u',');
      rows += element("mtr", cells);
    } while (ended_by_ == u';');
    return element("mtable", rows);
  }

  std::string with_scripts(const std::string& base) {
    const std::string below = script(subscripts, u"0123456789xyi");
    const std::string above = script(superscripts, u"0123456789−");
    const std::string primes = utf8(take(u"′″"));
    const std::string tag = std::string("m") + (below.empty() ? "" : "sub") + (above.empty() ? "" : "sup");
    const std::string scripted = tag == "m" ? base : element(tag, base + below + above);
    return primes.empty() ? scripted : scripted + element("mtext", primes);
  }

  std::string script(Text small, Text plain) {
    std::u16string text(take(small));
    for (char16_t& c : text) c = plain[small.find(c)];
    return text.empty() ? "" : element(u_isalpha(text[0]) != 0 ? "mi" : "mn", utf8(text));
  }

  Text rest_;
  char16_t ended_by_ = 0;
};

}  // namespace

std::string with_mathml(std::string_view html) {
  std::string result;
  for (std::size_t tag = 0; (tag = html.find("<math")) != std::string_view::npos;) {
    const std::size_t start = html.find('>', tag) + 1;
    const std::size_t end = html.find("</math>", start);
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(html.substr(start, end - start));
    result += html.substr(0, start);
    result += Formula({text.getBuffer(), static_cast<std::size_t>(text.length())}).row();
    html.remove_prefix(end);
  }
  return result += html;
}

}  // namespace homework::assignment
