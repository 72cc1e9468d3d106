#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include <odes/equations/text/lexer.hpp>
#include <odes/equations/text/parser.hpp>
#include <odes/equations/text/rewrite.hpp>

namespace odes::equations {
namespace {

/// A model's text and one setting, with the places of their parts.
class Editor {
 public:
  Editor(std::string_view text, const Setting& setting) : source_(text) {
    const Place place = source_.add_setting(setting.name, setting.expression);
    parse(source_, 0, source_.model_end(), script_);
    parse(source_, place, source_.text().size(), script_);
    tokens_ = tokenize(source_, 0, source_.text().size());
  }

  std::string edited() {
    const Statement& given = script_.statements.back();
    const std::string value = text_of(value_of(given));
    const std::vector<Span> indices = indices_of(given);
    std::vector<std::pair<Span, std::string>> edits;
    for (const Statement& statement : std::span(script_.statements).first(script_.statements.size() - 1)) {
      const Target& target = statement.subject.target;
      if (statement.kind > Statement::Kind::function || target.spelt() != given.subject.target.spelt() ||
          (statement.kind == Statement::Kind::start ? given.head.empty()
                                                    : given.kind == Statement::Kind::start))
        continue;
      const Span old = value_of(statement);
      const std::vector<Span> own = indices_of(statement);
      if (indices.empty() && own.empty()) {
        // A function's setting may name its arguments anew.
        const bool is_function = statement.kind == Statement::Kind::function;
        edits.emplace_back(Span{is_function ? token_of(statement) : old.first, old.end},
                           is_function ? text_of({token_of(given), value_of(given).end}) : value);
      } else if (own.empty() && tokens_[old.first].is("[")) {
        const Script::List& list = script_.lists[statement.value[0].count];
        const std::size_t row = indices.size() > 1 ? whole(indices[0]) - 1 : 0;
        const std::vector<Span> entries = parts_after(old.first);
        const std::size_t k = row * list.columns + whole(indices.back()) - 1;
        if (k < entries.size()) edits.emplace_back(entries[k], value);
      } else if (own.size() == indices.size()) {
        add_indexed(own, indices, old, value, edits);
      }
    }
    std::string text(source_.text().substr(0, source_.model_end() - 1));
    if (edits.empty())
      return text + (text.ends_with('\n') ? "" : "\n") + text_of({token_of(given), value_of(given).end}) +
             "\n";
    for (std::size_t k = edits.size(); k-- > 0;)
      text.replace(tokens_[edits[k].first.first].place, text_of(edits[k].first).size(), edits[k].second);
    return text;
  }

 private:
  /// Of tokens.
  struct Span {
    std::size_t first, end;
  };

  /// Where the indices are expressions, only the model can tell which statement has the setting's.
  void add_indexed(const std::vector<Span>& own, const std::vector<Span>& indices, Span old,
                   const std::string& value, std::vector<std::pair<Span, std::string>>& edits) const {
    std::string test;
    for (std::size_t k = 0; k < own.size(); ++k) {
      const std::string index = text_of(own[k]), wanted = text_of(indices[k]);
      if (index == wanted) continue;
      if (whole(own[k]) > 0 && whole(indices[k]) > 0) return;
      test.append(test.empty() ? "" : " && ").append(index).append(" == ").append(wanted);
    }
    edits.emplace_back(old, test.empty() ? value : "if(" + test + ", " + value + ", " + text_of(old) + ")");
  }

  /// 0 if it is not plain digits.
  [[nodiscard]] std::size_t whole(Span span) const {
    const std::string text = text_of(span);
    return text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos ? std::stoul(text)
                                                                                         : 0;
  }

  [[nodiscard]] std::string text_of(Span span) const {
    const std::string_view all = source_.text();
    const Place last = tokens_[span.end - 1].place, first = tokens_[span.first].place;
    const std::size_t end =
        last + std::min(all.substr(last, tokens_[span.end].place - last).find_first_of(" \t\n#%"),
                        static_cast<std::size_t>(tokens_[span.end].place - last));
    return std::string(all.substr(first, end - first));
  }

  [[nodiscard]] std::size_t token_of(const Statement& statement) const {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(tokens_, statement.subject.target.place, {}, &Token::place) -
        tokens_.begin());
  }

  /// From that token up to what ends an expression.
  [[nodiscard]] Span expression_at(std::size_t first) const {
    std::size_t end = first;
    for (int depth = 0; tokens_[end].kind != Token::Kind::end; ++end) {
      const Token& token = tokens_[end];
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
      const bool is_loop = token.text == "for" && tokens_[end + 1].kind == Token::Kind::name;
      if (depth < 0 || (depth == 0 && (token.is(",") || token.is(";") || token.is("=") || is_loop))) break;
    }
    return {first, end};
  }

  /// The expressions inside the bracket that opens there.
  [[nodiscard]] std::vector<Span> parts_after(std::size_t open) const {
    std::vector<Span> parts;
    for (std::size_t k = open; !tokens_[k].is("]");) {
      const Span part = expression_at(k + 1);
      if (part.end > part.first) parts.push_back(part);
      k = part.end;
    }
    return parts;
  }

  [[nodiscard]] Span value_of(const Statement& statement) const {
    return expression_at(expression_at(token_of(statement)).end + 1);
  }
  [[nodiscard]] std::vector<Span> indices_of(const Statement& statement) const {
    return statement.subject.indexed.empty() ? std::vector<Span>() : parts_after(token_of(statement) + 1);
  }

  Source source_;
  Script script_;
  std::vector<Token> tokens_;
};

}  // namespace

std::string rewritten(std::string text, const std::vector<Setting>& settings,
                      const std::map<std::string, std::string>& paths) {
  for (const Setting& setting : settings) text = Editor(text, setting).edited();
  if (paths.empty()) return text;
  const Source source(text);
  const std::vector<Token> tokens = tokenize(source, 0, source.model_end());
  text = source.text().substr(0, source.model_end() - 1);
  for (std::size_t k = tokens.size(); k-- > 1;) {
    const auto path = paths.find(std::string(tokens[k].text));
    if (tokens[k].kind == Token::Kind::text && tokens[k - 1].text == "data" && path != paths.end())
      text.replace(text.find(path->first, tokens[k].place), path->first.size(), path->second);
  }
  return text;
}

}  // namespace odes::equations
