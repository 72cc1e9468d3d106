#include "homework/tools/grade/matlab_source.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"
#include "homework/tools/grade/matlab_lexer.hpp"

namespace homework::grading {
namespace {

using matrix_files::leading_name;
using matrix_files::trimmed;
using Statement = MatlabCode::Statement;

bool is_name_part(char c) { return matrix_files::is_letter(c) || matrix_files::is_digit(c); }

bool opens_arguments(std::string_view statement) {
  const std::string_view rest = trimmed(statement.substr(leading_name(statement).size()));
  return leading_name(statement) == "arguments" &&
         (rest.empty() || (rest.starts_with('(') && rest.find('=') == std::string_view::npos));
}

/// The blocks that a statement opens, less those that it closes. A function itself does not count.
int blocks_opened(const MatlabCode& code, Statement statement) {
  static const std::set<std::string_view> opening{"if",     "for", "parfor", "while",
                                                  "switch", "try", "do",     "unwind_protect"};
  static const std::set<std::string_view> closing{
      "end",         "endif", "endfor",        "endwhile",  "endswitch",
      "endfunction", "until", "end_try_catch", "endparfor", "end_unwind_protect"};
  int opened = opens_arguments(code.of(statement)) ? 1 : 0;
  for (std::size_t at = statement.begin; at < statement.end; ++at) {
    if (code.depth[at] > 0 || (at > 0 && (is_name_part(code.mask[at - 1]) || code.mask[at - 1] == '.')))
      continue;
    const std::string_view word = leading_name(code.of({at, statement.end}));
    opened += opening.contains(word) ? 1 : closing.contains(word) ? -1 : 0;
  }
  return opened;
}

/// Changes to a text, by the place where each begins.
class Edits {
 public:
  void replace(std::size_t begin, std::size_t end, std::string by) { edits_[begin] = {end, std::move(by)}; }

  [[nodiscard]] std::string applied(const std::string& text) const {
    std::string result;
    std::size_t done = 0;
    for (const auto& [begin, edit] : edits_) {
      if (begin < done) continue;
      result += text.substr(done, begin - done) + edit.second;
      done = edit.first;
      for (std::size_t at = begin; at < done; ++at) result += text[at] == '\n' ? "\n" : "";
    }
    return result + text.substr(done);
  }

 private:
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits_;
};

/// `b (:,1) double {mustBeReal} = 0` as the statements that set the default, shape b and check it.
std::string checks_of(const std::string& text, const MatlabCode& code, Statement line) {
  const auto find = [&](char c, int depth, std::size_t from) {
    while (from < line.end && (code.mask[from] != c || code.depth[from] != depth)) ++from;
    return from;
  };
  const std::string name(code.of(line).substr(0, code.of(line).find_first_of(" \t({=")));
  const std::size_t equals = find('=', 0, line.begin);
  std::string checks;
  if (equals < line.end) {
    const std::size_t last = code.mask.find_last_not_of(" \t", line.end - 1);
    checks = fmt::format("try, {0}; catch, {0} = {1}; end; ", name, text.substr(equals + 1, last - equals));
  }
  if (const std::size_t open = find('(', 0, line.begin); open < equals) {
    std::string sizes(code.of({open + 1, find(')', 0, open)}));
    std::ranges::replace(sizes, ':', '0');
    checks += fmt::format("{0} = pendula_shaped({0}, [{1}]); ", name, sizes);
  }
  const std::size_t close = find('}', 0, line.begin);
  for (std::size_t at = find('{', 0, line.begin); at < std::min(close, equals);) {
    const std::size_t next = std::min(close, find(',', 1, at + 1));
    const std::string_view check = trimmed(code.of({at + 1, next}));
    checks += leading_name(check) == check ? fmt::format("{}({}); ", check, name)
                                           : text.substr(at + 1, next - at - 1) + "; ";
    at = next;
  }
  return checks.empty() ? "0;" : checks;
}

void rewrite_statements(const std::string& text, const MatlabCode& code, Edits& edits) {
  bool in_block = false;
  bool of_inputs = false;
  for (const Statement& statement : code.statements) {
    const std::string_view words = trimmed(code.of(statement));
    const auto replace = [&](std::string by) {
      edits.replace(statement.begin, statement.end, std::move(by));
    };
    if (opens_arguments(words)) {
      in_block = true;
      of_inputs = words.find("Output") == std::string_view::npos;
      replace("if true");
    } else if (in_block && words != "end") {
      replace(of_inputs ? checks_of(text, code, statement) : "0;");
    } else if (words == "clear all") {
      replace("clear");  // or it would take the harness's functions along
    }
    in_block &= words != "end";
  }
}

/// sum(A, "all") becomes pendula_of_all(@sum, A, "all").
void rewrite_all_option(const std::string& text, const MatlabCode& code, Edits& edits) {
  static const std::set<std::string_view> reductions{"any", "all", "sum",  "prod",
                                                     "max", "min", "mean", "median"};
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (code.mask[at] == '(') open.push_back(at);
    if (code.mask[at] == ')' && !open.empty()) open.pop_back();
    const bool is_all = text.compare(at, 5, "'all'") == 0 || text.compare(at, 5, "\"all\"") == 0;
    if (!is_all || code.mask[at] != text[at] || open.empty()) continue;
    std::size_t begin = open.back();
    while (begin > 0 && code.mask[begin - 1] == ' ') --begin;
    while (begin > 0 && is_name_part(code.mask[begin - 1])) --begin;
    const std::string_view name = trimmed(code.of({begin, open.back()}));
    if (reductions.contains(name))
      edits.replace(begin, open.back() + 1, fmt::format("pendula_of_all(@{}, ", name));
  }
}

/// "n is " + n becomes pendula_join("n is ", n). To Octave it would be a sum of the letters' codes.
void rewrite_string_sums(const std::string& /*text*/, const MatlabCode& code, Edits& edits) {
  const std::string& mask = code.mask;
  for (std::size_t plus = mask.find('+', 1); plus != std::string::npos; plus = mask.find('+', plus + 1)) {
    const std::size_t before = mask.find_last_not_of(" \t", plus - 1);
    const std::size_t after = mask.find_first_not_of(" \t", plus + 1);
    if (std::max(before, after) == std::string::npos) continue;
    if (mask[before] != '"' && mask[after] != '"' && mask.compare(after, 7, "string(") != 0) continue;
    const int depth = code.depth[plus];
    const auto is_inside = [&](std::size_t at) {
      return code.depth[at] > depth ||
             (code.depth[at] == depth && std::string_view(",;=\n").find(mask[at]) == std::string_view::npos);
    };
    std::size_t begin = plus;
    std::size_t end = plus;
    while (begin > 0 && is_inside(begin - 1)) --begin;
    while (end < mask.size() && is_inside(end)) ++end;
    end = mask.find_last_not_of(" \t", end - 1) + 1;
    edits.replace(begin, begin, "pendula_join(");
    for (std::size_t at = begin + 1; at < end; ++at) {
      if (mask[at] == '+' && code.depth[at] == depth) edits.replace(at, at + 1, ",");
    }
    edits.replace(end, end, ")");
  }
}

}  // namespace

MatlabOutline outline_of(const std::string& text) {
  const MatlabCode code(text);
  const auto is_function = [&](Statement one) { return leading_name(code.of(one)) == "function"; };
  MatlabOutline outline;
  outline.is_function_file = !code.statements.empty() && is_function(code.statements[0]);
  Edits outside;
  int open = 0;
  int functions = 0;
  for (const Statement& statement : code.statements) {
    if (is_function(statement)) {
      ++open;
      ++functions;
      std::string_view line = code.of(statement).substr(std::string_view("function").size());
      if (const std::size_t close = line.find(')'); close != std::string_view::npos)
        line = line.substr(0, close + 1);
      if (const std::optional<Signature> call = parse_call(line)) outline.functions.push_back(*call);
    } else if (open == 0) {
      outside.replace(statement.begin, std::min(text.size(), statement.end + 1), "");
      continue;
    }
    open = std::max(0, open + blocks_opened(code, statement));
  }
  outline.uses_end = open != functions;
  outline.balanced = code.brackets_match && (open == 0 || open == functions);
  outline.functions_alone = outside.applied(text);
  return outline;
}

std::string for_octave(std::string text) {
  for (const auto rewrite : {rewrite_statements, rewrite_all_option, rewrite_string_sums}) {
    Edits edits;
    rewrite(text, MatlabCode(text), edits);
    text = edits.applied(text);
  }
  return text;
}

}  // namespace homework::grading
