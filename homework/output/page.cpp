#include "homework/output/page.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include "homework/output/plot/render.hpp"

namespace homework {
namespace {

constexpr std::string_view style = R"(
body { font: 17px/1.55 Georgia, 'DejaVu Serif', serif; color: #1a1a1a; background: white;
       max-width: 54rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3, nav, table.data, figcaption { font-family: system-ui, 'DejaVu Sans', sans-serif; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
nav a { display: block; color: #0060a0; }
code { font-size: 0.9em; }
sub, sup { line-height: 0; }
figure { margin: 1.5rem 0; break-inside: avoid; }
img { max-width: 100%; }
figcaption { font-size: 0.85em; color: #444; }
.display { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; gap: 0.6em 0.5em;
           margin: 1em 0; overflow-x: auto; }
.scroll { overflow-x: auto; }
table.matrix { display: inline-table; vertical-align: middle; border: solid; border-width: 0 1.5px;
               border-radius: 7px; margin: 0 0.3em; }
table.matrix td { padding: 0.05em 0.45em; text-align: center; white-space: nowrap; border: none; }
table.data { border-collapse: collapse; margin: 1em auto; font-size: 0.85em; }
table.data > tbody > tr > * { padding: 0.35em 0.7em; border-bottom: 1px solid #ddd; text-align: left; }
)";

std::string base64(const std::string& bytes) {
  using Encoder = boost::archive::iterators::base64_from_binary<
      boost::archive::iterators::transform_width<std::string::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

std::string table_rows(const Page::Rows& rows, std::string_view tag) {
  std::string html;
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
    html += "</tr>";
  }
  return html;
}

}  // namespace

void Page::section(std::string_view title) {
  ++sections_;
  contents_ += fmt::format("<a href=\"#part{}\">{}</a>\n", sections_, title);
  body_ += fmt::format("<h2 id=\"part{}\">{}</h2>\n", sections_, title);
}

void Page::subsection(std::string_view title) { body_ += fmt::format("<h3>{}</h3>\n", title); }

void Page::paragraph(std::string_view html) { body_ += fmt::format("<p>{}</p>\n", html); }

void Page::display(const std::vector<std::string>& pieces) {
  body_ += "<div class=\"display\">";
  for (const std::string& piece : pieces) body_ += fmt::format("<div>{}</div>", piece);
  body_ += "</div>\n";
}

void Page::table(const std::vector<std::string>& header, const Rows& rows) {
  body_ += fmt::format("<div class=\"scroll\"><table class=\"data\">{}{}</table></div>\n",
                       table_rows({header}, "th"), table_rows(rows, "td"));
}

void Page::figure(const Figure& figure, const Output& output, std::string_view caption) {
  if (!output.plot) return;
  const std::string saved = output.save(figure);
  body_ += fmt::format(
      "<figure><img alt=\"{}\" src=\"data:image/png;base64,{}\"><figcaption>Figure {}. "
      "{}</figcaption></figure>\n",
      escape(figure.title), base64(output.format == "png" ? saved : render(figure, "png")), ++figures_,
      caption);
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{0}</title>\n"
      "<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n<nav>\n{2}</nav>\n{3}</body>\n</html>\n",
      title_, style, contents_, body_);
}

std::string Page::matrix(const Rows& rows) {
  return fmt::format("<table class=\"matrix\">{}</table>", table_rows(rows, "td"));
}

std::string Page::escape(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

std::string Page::number(double x, int digits) {
  std::string text = fmt::format("{:.{}g}", x + 0.0, digits);  // adding zero turns -0 into 0
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    text = fmt::format("{}×10<sup>{}</sup>", text.substr(0, e), std::stoi(text.substr(e + 1)));
  }
  for (std::size_t minus = 0; (minus = text.find('-')) != std::string::npos;) text.replace(minus, 1, "−");
  return text;
}

}  // namespace homework
