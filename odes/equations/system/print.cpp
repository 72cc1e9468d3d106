#include <algorithm>
#include <unordered_map>

#include <odes/equations/algebra/simplify.hpp>
#include <odes/equations/system/interpolation.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {
namespace {

enum class Binding { comparison, sum, product, power, atom };

struct Text {
  std::string text;
  Binding binding = Binding::atom;
};

std::string latex_name(std::string_view name) {
  static constexpr std::string_view greek =
      " alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi "
      "omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega ";
  const std::size_t bare = std::min(name.find('\''), name.size());
  const std::size_t primes = name.size() - bare;
  const std::size_t split = std::min(name.find_first_of("0123456789_([", 1), bare);
  const std::size_t bracket = std::min(name.find('['), bare);
  const auto escaped = [](std::string_view text) {
    std::string result;
    for (const char c : text) result += c == '_' ? std::string("\\_") : std::string(1, c);
    return result;
  };
  std::string stem = escaped(name.substr(0, split));
  if (greek.find(" " + stem + " ") != std::string_view::npos) {
    stem.insert(0, 1, '\\');
  } else if (stem.size() > 1 && static_cast<unsigned char>(stem[0]) < 0x80) {
    stem = "\\mathit{" + stem + "}";
  }
  if (primes == 1 || primes == 2) stem = (primes == 1 ? "\\dot{" : "\\ddot{") + stem + "}";
  std::string below =
      escaped(name.substr(split, bracket - split).substr(split < bare && name[split] == '_' ? 1 : 0));
  if (bracket < bare)
    below.append(below.empty() ? "" : ",").append(name.substr(bracket + 1, bare - bracket - 2));
  if (split < bare) stem += "_{" + below + "}";
  return primes > 2 ? "{" + stem + "^{(" + std::to_string(primes) + ")}}" : stem;
}

std::string fraction_text(const Rational& x) {
  std::int64_t rest = x.denominator;
  for (const int factor : {2, 5}) {
    while (rest % factor == 0) rest /= factor;
  }
  std::string text = std::to_string(std::abs(x.numerator) / x.denominator);
  if (rest != 1) return std::to_string(std::abs(x.numerator)) + "/" + std::to_string(x.denominator);
  if (x.denominator > 1) text += '.';
  for (rest = std::abs(x.numerator) % x.denominator; rest != 0; rest = 10 * rest % x.denominator)
    text += static_cast<char>('0' + 10 * rest / x.denominator);
  return text;
}

class Printer {
 public:
  Printer(System& system, bool latex) : system_(system), g_(system.graph), latex_(latex) {
    for (const Id id : system.interpolations) {
      const Interpolation call = interpolation_of(g_, id);
      for (const Curve curve : {Curve::linear, Curve::pchip})
        calls_[interpolate(g_, call.table, call.x, curve, call.line)] = {call, curve};
    }
  }

  std::string run() {
    std::size_t count = 0;
    for (System::Block& block : system_.blocks) {
      for (Id& f : block.f) f = tidy(f);
      if (block.unknowns.size() > 1 || (!block.M.empty() && !block.is_solved)) print_block(block, count++);
    }
    heading(system_.is_explicit ? "First-order system"
                                : "First-order system, of index " + std::to_string(system_.index));
    print_rows();
    if (!parts_.empty()) heading("where");
    for (const auto& [name, text] : parts_) line(name, text);
    close();
    return out_;
  }

  std::string term(Id id) { return text(id); }

 private:
  /// A longer expression is given a name, or shared ones could make the text grow without bound.
  static constexpr std::size_t longest = 1000;

  Id tidy(Id id) { return system_.has_lagrangian ? simplify(g_, id) : id; }
  [[nodiscard]] std::string name(std::string_view text) const {
    return latex_ ? latex_name(text) : std::string(text);
  }

  void close() {
    if (latex_ && !out_.empty()) out_.replace(out_.size() - 4, 4, "\n\\end{align*}\n");
  }

  void heading(const std::string& text) {
    close();
    out_ += (out_.empty() ? "" : "\n") + (latex_ ? "% " + text + "\n\\begin{align*}\n" : text + ":\n");
  }

  void line(const std::string& left, const std::string& right) {
    out_ += "  " + left + (latex_ ? " &= " + right + " \\\\\n" : " = " + right + "\n");
  }

  static std::string letter(const std::string& stem, std::size_t block) {
    return block == 0 ? stem : stem + std::to_string(block + 1);
  }

  [[nodiscard]] std::string entry(const std::string& stem, const std::string& place) const {
    return latex_ ? "{" + name(stem) + "}_{" + place + "}" : stem + "(" + place + ")";
  }

  void print_block(const System::Block& block, std::size_t number) {
    const std::string M = letter("M", number);
    const std::string f = letter("f", number);
    const std::string u = letter("u", number);
    heading(M + " " + u + " = " + f + ", for the highest derivatives " + u);
    std::string unknowns;
    for (const std::string& unknown : block.unknowns) unknowns += ", " + name(unknown);
    line(name(u), "(" + unknowns.erase(0, 2) + ")");
    for (const auto& [row, col, value] : block.M)
      line(entry(M, std::to_string(row + 1) + "," + std::to_string(col + 1)), text(tidy(value)));
    for (std::size_t row = 0; row < block.f.size(); ++row)
      line(entry(f, std::to_string(row + 1)), text(block.f[row]));
    if (!block.is_solved) return;
    for (std::size_t k = 0; k < block.unknowns.size(); ++k) {
      solved_[block.unknowns[k]] = entry(u, std::to_string(k + 1)) + (latex_ ? ", \\quad " : ", where ") +
                                   name(M) + " " + name(u) + " = " + name(f);
    }
  }

  void print_rows() {
    std::vector<std::string> lefts(system_.states.size());
    const auto rate = [&](std::size_t i) {
      return (latex_ ? "\\frac{d}{dt}" : "d/dt ") + name(system_.states[i].name);
    };
    for (const auto& [row, col, value] : system_.mass) {
      lefts[row] += (lefts[row].empty() ? "" : " + ") +
                    (value == Graph::one ? "" : operand(value, Binding::product) + times()) + rate(col);
    }
    for (std::size_t i = 0; i < lefts.size(); ++i) {
      const System::State& state = system_.states[i];
      const auto solved = solved_.find(state.name + "'");
      line(system_.is_explicit ? rate(i)
           : lefts[i].empty()  ? "0"
                               : lefts[i],
           solved != solved_.end() ? solved->second : text(tidy(state.f)));
    }
  }

  [[nodiscard]] std::string times() const { return latex_ ? " \\, " : "*"; }
  [[nodiscard]] std::string grouped(const std::string& text) const {
    return latex_ ? "\\left(" + text + "\\right)" : "(" + text + ")";
  }

  std::string text(Id root) {
    const auto is_written = [&](Id node) { return texts_.contains(node) || write_whole(node); };
    for (const Id id : g_.reachable({&root, 1}, is_written)) {
      Text result = write(id);
      if (result.text.size() > longest) {
        parts_.emplace_back(name("part" + std::to_string(parts_.size() + 1)), std::move(result.text));
        result = {parts_.back().first};
      }
      texts_[id] = std::move(result);
    }
    return texts_[root].text;
  }

  /// A named table and a call of interp1 are shown as they were typed, and not by their parts.
  bool write_whole(Id id) {
    if (g_.op(id) == Op::table && g_.data(id) > 0) {
      texts_[id] = {name(system_.table_names[static_cast<std::size_t>(g_.data(id))])};
      return true;
    }
    const auto found = calls_.find(id);
    if (found == calls_.end()) return false;
    const auto& [call, curve] = found->second;
    const std::string pchip = latex_ ? R"(, \text{pchip})" : R"(, "pchip")";
    texts_[id] = {function("interp1", text(call.table.xs) + ", " + text(call.table.ys) + ", " + text(call.x) +
                                          (curve == Curve::pchip ? pchip : ""))};
    return true;
  }

  std::string operand(Id id, Binding needed) {
    const std::string inner = text(id);
    return texts_[id].binding < needed ? grouped(inner) : inner;
  }

  /// A leading minus sign reads well only at the very left.
  std::string later_operand(Id id, Binding needed) {
    const std::string inner = operand(id, needed);
    return inner.starts_with('-') ? grouped(inner) : inner;
  }

  std::string arguments(Id id) {
    std::string all;
    for (std::size_t k = 0; k < g_.operands(id).size(); ++k)
      all += (k == 0 ? "" : ", ") + text(g_.operand(id, k));
    return all;
  }

  [[nodiscard]] std::string function(std::string_view called, const std::string& inside) const {
    return (latex_ ? "\\operatorname{" + std::string(called) + "}" : std::string(called)) + grouped(inside);
  }

  Text call(std::string_view called, Id id) { return {function(called, arguments(id))}; }

  Text write_leaf(Id id) {
    const auto k = static_cast<std::size_t>(g_.data(id));
    if (g_.op(id) == Op::state) return {name(system_.states[k].name)};
    if (g_.op(id) == Op::symbol)
      return {system_.symbols[k].is_start ? system_.symbols[k].name : name(system_.symbols[k].name)};
    if (g_.op(id) != Op::number) return {g_.op(id) == Op::time ? "t" : latex_ ? "\\pi" : "pi"};
    const std::optional<Rational> x = g_.exact(id);
    if (!x) return {g_.literal(id).decimal};
    const std::string size = fraction_text(*x);
    return {(x->numerator < 0 ? "-" : "") + size,
            x->numerator < 0 || size.find('/') != std::string::npos ? Binding::product : Binding::atom};
  }

  /// The x of x ~= 0, which the graph holds as two comparisons; or `none`.
  [[nodiscard]] Id tested_for_zero(Id id) const {
    const auto is_test = [&](Id part) {
      return g_.op(part) == Op::positive && g_.data(part) == Graph::unwatched;
    };
    if (g_.op(id) != Op::select || g_.operand(id, 1) != Graph::one || !is_test(g_.operand(id)) ||
        !is_test(g_.operand(id, 2)))
      return none;
    return g_.operand(g_.operand(id));
  }

  /// The x of x == 0, or `none`.
  [[nodiscard]] Id equated_to_zero(Id id) const {
    return g_.op(id) == Op::subtract && g_.operand(id) == Graph::one ? tested_for_zero(g_.operand(id, 1))
                                                                     : none;
  }

  Text write(Id id) {
    if (g_.operands(id).empty()) return write_leaf(id);
    if (const Id x = equated_to_zero(id); x != none)
      return {operand(x, Binding::sum) + (latex_ ? " = 0" : " == 0"), Binding::comparison};
    if (const Id x = tested_for_zero(id); x != none) {
      if (equated_to_zero(x) != none) return texts_[x];
      return {operand(x, Binding::sum) + (latex_ ? " \\ne 0" : " ~= 0"), Binding::comparison};
    }
    const Id a = g_.operand(id);
    const Id b = g_.operands(id).back();
    switch (g_.op(id)) {
      case Op::add: {
        const std::string right = operand(b, Binding::sum);
        return {operand(a, Binding::sum) + (right.starts_with('-') ? " - " + right.substr(1) : " + " + right),
                Binding::sum};
      }
      case Op::subtract:
        return {operand(a, Binding::sum) + " - " + later_operand(b, Binding::product), Binding::sum};
      case Op::negate:
        return {"-" + later_operand(a, Binding::product), Binding::product};
      case Op::multiply:
        return {operand(a, Binding::product) + times() + later_operand(b, Binding::product),
                Binding::product};
      case Op::divide:
        if (latex_) return {"\\frac{" + text(a) + "}{" + text(b) + "}", Binding::product};
        return {operand(a, Binding::product) + "/" + operand(b, Binding::power), Binding::product};
      case Op::integer_power:
      case Op::power: {
        const std::string exponent = g_.op(id) == Op::power
                                         ? operand(b, latex_ ? Binding::comparison : Binding::atom)
                                         : std::to_string(g_.data(id));
        return {operand(a, Binding::atom) + "^" + (latex_ ? "{" + exponent + "}" : exponent), Binding::power};
      }
      case Op::positive:
        return {operand(a, Binding::sum) + " > 0", Binding::comparison};
      case Op::nonnegative:
        return {operand(a, Binding::sum) + (latex_ ? " \\ge 0" : " >= 0"), Binding::comparison};
      case Op::select:
        return call("if", id);
      case Op::table:
        return {"[" + arguments(id) + "]"};
      case Op::position:
        return call("position", id);
      case Op::lookup:
        return call("entry", id);
      case Op::atan2:
        return call("atan2", id);
      default:
        if (latex_ && g_.op(id) == Op::sqrt) return {"\\sqrt{" + text(a) + "}"};
        return call(std::ranges::find(unary_functions, g_.op(id), &NamedOp::second)->first, id);
    }
  }

  System& system_;
  Graph& g_;
  bool latex_;
  std::unordered_map<Id, Text> texts_;
  std::unordered_map<Id, std::pair<Interpolation, Curve>> calls_;
  std::unordered_map<std::string, std::string> solved_;
  std::vector<std::pair<std::string, std::string>> parts_;
  std::string out_;
};

}  // namespace

std::string print(System& system, bool latex) { return Printer(system, latex).run(); }

std::string print_term(System& system, Id term) { return Printer(system, false).term(term); }

}  // namespace odes::equations
