#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/html.hpp"
#include "homework/tools/grade/grade.hpp"

namespace homework::grading {
namespace {

constexpr std::size_t faults_on_screen = 5;

/// A file name that needs no escaping in a link, and that no earlier submission has.
std::string page_name(const std::string& name, std::set<std::string>& taken) {
  std::string stem = valid_utf8(name.substr(0, 200));
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-'; }, '_');
  std::string page = stem + ".html";
  for (int copy = 2; !taken.insert(page).second; ++copy) page = fmt::format("{}-{}.html", stem, copy);
  return page;
}

std::string headline(const Finding& finding) {
  return fmt::format("{}: {}", name_of(finding.call.routine), finding.fault.cause);
}

std::string explanation(const Finding& finding, Language language) {
  return fmt::format("{}{} Try: {}  Expected: {}. Got: {}", headline(finding),
                     finding.fault.cause.ends_with('?') ? "" : ".", line_to_paste(finding.call, language),
                     finding.fault.expected, finding.fault.got);
}

Fields scores(const Grade& grade) {
  Fields fields{{"name", grade.name}, {"score", grade.exam.score()}, {"max_score", grade.exam.max_score()}};
  for (const Routine routine : all_routines)
    fields.push_back({std::string(name_of(routine)), grade.exam.score(routine)});
  return fields;
}

std::vector<std::string> printable_notes(const Grade& grade) {
  std::vector<std::string> notes(grade.notes.size());
  std::transform(grade.notes.begin(), grade.notes.end(), notes.begin(), printable);
  return notes;
}

std::string feedback_page(const Grade& grade) {
  Value::List marks;
  for (const auto& [criterion, earned] : grade.exam.marks) {
    marks.emplace_back(Fields{{"routine", name_of(criterion->routine)},
                              {"title", criterion->title},
                              {"earned", earned},
                              {"points", criterion->points}});
  }
  Value::List findings;
  for (const Finding& finding : grade.exam.findings) {
    findings.emplace_back(Fields{{"headline", headline(finding)},
                                 {"lost", finding.points_lost},
                                 {"line", line_to_paste(finding.call, grade.language)},
                                 {"expected", finding.fault.expected},
                                 {"got", finding.fault.got}});
  }
  return fill_template(
      "homework/tools/grade/feedback.html",
      {{"name", printable(grade.name)},
       {"score", grade.exam.score()},
       {"max_score", grade.exam.max_score()},
       {"convention", grade.exam.convention ? Value(grade.exam.convention->description()) : Value()},
       {"language", grade.language == Language::python ? "Python" : "Octave"},
       {"marks", marks},
       {"findings", findings},
       {"notes", printable_notes(grade)}});
}

using NamesByFault = std::pair<std::string, std::vector<std::string>>;

std::vector<NamesByFault> commonest_faults(const std::vector<Grade>& grades) {
  std::map<std::string, std::vector<std::string>> names;
  for (const Grade& grade : grades) {
    for (const Finding& finding : grade.exam.findings)
      names[headline(finding)].push_back(printable(grade.name));
  }
  std::vector<NamesByFault> faults(names.begin(), names.end());
  std::ranges::stable_sort(faults, std::greater(), [](auto& fault) { return fault.second.size(); });
  return faults;
}

}  // namespace

void write_reports(const std::vector<Grade>& grades, const std::filesystem::path& folder) {
  make_folder(folder / "feedback");
  CsvWriter table(folder / "grades.csv", "name,score,max_score,LUfac,Lsolve,Usolve");
  std::set<std::string> taken;
  Value::List rows;
  for (const Grade& grade : grades) {
    const Exam& exam = grade.exam;
    table.line(fmt::format("{},{},{},{},{},{}", csv_cell(grade.name), exam.score(), exam.max_score(),
                           exam.score(Routine::LUfac), exam.score(Routine::Lsolve),
                           exam.score(Routine::Usolve)));
    const std::string page = page_name(grade.name, taken);
    write_file(folder / "feedback" / page, feedback_page(grade));
    Fields row = scores(grade);
    row.insert(row.end(),
               {{"shown_name", printable(grade.name)}, {"page", page}, {"notes", printable_notes(grade)}});
    rows.emplace_back(row);
  }
  table.commit();

  Value::List faults;
  for (const auto& [fault, names] : commonest_faults(grades))
    faults.emplace_back(Fields{
        {"fault", fault}, {"count", names.size()}, {"names", fmt::format("{}", fmt::join(names, ", "))}});
  write_file(folder / "summary.html",
             fill_template("homework/tools/grade/summary.html", {{"submissions", rows}, {"faults", faults}}));
}

std::string gradescope_results(const Grade& grade) {
  Value::List tests;
  for (const Routine routine : all_routines) {
    std::string output;
    bool passed = true;
    for (const auto& [criterion, earned] : grade.exam.marks) {
      if (criterion->routine != routine) continue;
      output += fmt::format("{:g} of {:g}: {}\n", earned ? criterion->points : 0, criterion->points,
                            criterion->title);
      passed &= earned;
    }
    for (const Finding& finding : grade.exam.findings) {
      if (finding.call.routine == routine) output += '\n' + explanation(finding, grade.language) + '\n';
    }
    tests.emplace_back(Fields{{"name", name_of(routine)},
                              {"score", grade.exam.score(routine)},
                              {"max_score", grade.exam.max_score(routine)},
                              {"status", passed ? "passed" : "failed"},
                              {"output", output},
                              {"output_format", "text"},
                              {"visibility", "visible"}});
  }
  std::string output = fmt::format("{:g} of {:g} points.\n", grade.exam.score(), grade.exam.max_score());
  if (grade.exam.convention)
    output += fmt::format("In your code, {}.\n", grade.exam.convention->description());
  for (const std::string& note : grade.notes) output += fmt::format("Note: {}.\n", note);
  return to_json(Fields{{"score", grade.exam.score()},
                        {"output", output},
                        {"output_format", "text"},
                        {"tests", tests}}) +
         '\n';
}

Printout class_printout(const std::vector<Grade>& grades) {
  Printout printout;
  printout.say(" Score  LUfac Lsolve Usolve  Name\n");
  Value::List submissions;
  for (const Grade& grade : grades) {
    const Exam& exam = grade.exam;
    printout.say(fmt::format("{:6.4g} {:6.4g} {:6.4g} {:6.4g}  {}\n", exam.score(),
                             exam.score(Routine::LUfac), exam.score(Routine::Lsolve),
                             exam.score(Routine::Usolve), printable(grade.name)));
    std::vector<std::string> findings = grade.notes;
    for (const std::string& note : grade.notes)
      printout.say(fmt::format("{:31}note: {}\n", "", printable(note)));
    for (const Finding& finding : exam.findings) findings.push_back(explanation(finding, grade.language));
    Fields fields = scores(grade);
    fields.push_back({"findings", findings});
    submissions.emplace_back(fields);
  }
  printout.set("submissions", submissions);

  std::vector<NamesByFault> faults = commonest_faults(grades);
  faults.resize(std::min(faults.size(), faults_on_screen));
  if (!faults.empty()) printout.say("\nThe commonest faults:\n");
  for (const auto& [fault, names] : faults) printout.say(fmt::format("{:6}  {}\n", names.size(), fault));
  return printout;
}

}  // namespace homework::grading
