#include <algorithm>
#include <array>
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

/// Causes are worded with our names for the routines, but a student knows only the course's.
std::string in_course_names(std::string_view text, const Course& course) {
  constexpr std::array descriptions{"the factorization", "the forward solve", "the back solve"};
  std::string result;
  while (!text.empty()) {
    const auto routine =
        std::ranges::find_if(all_routines, [&](Routine one) { return text.starts_with(name_of(one)); });
    if (routine == all_routines.end()) {
      result += text.front();
      text.remove_prefix(1);
      continue;
    }
    const Signature& call = course[*routine];
    result += call.absent() ? descriptions.at(static_cast<std::size_t>(*routine)) : call.name;
    text.remove_prefix(name_of(*routine).size());
  }
  return result;
}

std::string headline(const Finding& finding, const Course& course) {
  return course[finding.call.routine].name + ": " + in_course_names(finding.fault.cause, course);
}

std::string line_to_paste(const Finding& finding, const Grade& grade, const Course& course) {
  return line_to_paste(finding.call, course[finding.call.routine], grade.sources.language);
}

std::string explanation(const Finding& finding, const Grade& grade, const Course& course) {
  return fmt::format("{}{} Try: {}  Expected: {}. Got: {}", headline(finding, course),
                     finding.fault.cause.ends_with('?') ? "" : ".", line_to_paste(finding, grade, course),
                     finding.fault.expected, finding.fault.got);
}

std::vector<std::string> all_printable(std::vector<std::string> texts) {
  for (std::string& text : texts) text = printable(text);
  return texts;
}

std::string review_of(const Grade& grade) {
  return fmt::format("{}", fmt::join(all_printable(grade.review), "; "));
}

Fields scores(const Grade& grade) {
  Fields fields{
      {"name", grade.submission.label}, {"score", grade.exam.score()}, {"max_score", grade.exam.max_score()}};
  for (const Routine routine : all_routines)
    fields.push_back({std::string(name_of(routine)), grade.exam.score(routine)});
  fields.insert(fields.end(), {{"id", grade.submission.id}, {"review", review_of(grade)}});
  return fields;
}

std::string points_of(const Mark& mark) {
  return fmt::format(
      "{} of {:g}",
      mark.unjudged ? "not judged, out" : fmt::format("{:g}", mark.earned ? mark.criterion->points : 0),
      mark.criterion->points);
}

std::string feedback_page(const Grade& grade, const Course& course) {
  Value::List marks;
  for (const Mark& mark : grade.exam.marks) {
    marks.emplace_back(Fields{{"routine", course[mark.criterion->routine].name},
                              {"title", mark.criterion->title},
                              {"earned", mark.earned},
                              {"points", points_of(mark)}});
  }
  Value::List findings;
  for (const Finding& finding : grade.exam.findings) {
    findings.emplace_back(Fields{{"headline", headline(finding, course)},
                                 {"lost", finding.points_lost},
                                 {"line", line_to_paste(finding, grade, course)},
                                 {"expected", finding.fault.expected},
                                 {"got", finding.fault.got}});
  }
  return fill_template(
      "homework/tools/grade/feedback.html",
      {{"name", printable(grade.submission.label)},
       {"score", grade.exam.score()},
       {"max_score", grade.exam.max_score()},
       {"convention", grade.exam.convention ? Value(grade.exam.convention->description()) : Value()},
       {"language", grade.sources.language == Language::python ? "Python" : "MATLAB or Octave"},
       {"marks", marks},
       {"findings", findings},
       {"provisional", !grade.review.empty()},
       {"review", all_printable(grade.review)},
       {"notes", all_printable(grade.notes)}});
}

/// In our own words alone, as a course site shows it as HTML.
std::string comment_on(const Grade& grade, const Course& course) {
  std::string comment = fmt::format("{:g} of {:g} points.", grade.exam.score(), grade.exam.max_score());
  for (const Finding& finding : grade.exam.findings)
    comment += fmt::format(" {} ({:g} lost).", headline(finding, course), finding.points_lost);
  return comment;
}

using NamesByFault = std::pair<std::string, std::vector<std::string>>;

std::vector<NamesByFault> commonest_faults(const std::vector<Grade>& grades, const Course& course) {
  std::map<std::string, std::vector<std::string>> names;
  for (const Grade& grade : grades) {
    for (const Finding& finding : grade.exam.findings)
      names[headline(finding, course)].push_back(printable(grade.submission.label));
  }
  std::vector<NamesByFault> faults(names.begin(), names.end());
  std::ranges::stable_sort(faults, std::greater(), [](auto& fault) { return fault.second.size(); });
  return faults;
}

}  // namespace

std::size_t fill_gradebook(Gradebook& gradebook, std::vector<Grade>& grades, const Course& course) {
  std::map<std::string, int> handed_in;
  for (const Grade& grade : grades) ++handed_in[grade.submission.id];
  std::size_t entered = 0;
  for (Grade& grade : grades) {
    if (const std::string obstacle = gradebook.obstacle(grade.submission); !obstacle.empty()) {
      grade.review.push_back(obstacle);
    } else if (handed_in[grade.submission.id] > 1) {
      grade.review.emplace_back("another submission has the same id");
    }
    if (!grade.review.empty()) continue;
    const std::string before = gradebook.enter(grade.submission, grade.exam.score() / grade.exam.max_score(),
                                               comment_on(grade, course));
    if (!before.empty()) grade.notes.push_back("its mark replaces the gradebook's " + before);
    ++entered;
  }
  return entered;
}

void write_reports(const std::vector<Grade>& grades, const Grading& grading,
                   const std::filesystem::path& folder) {
  make_folder(folder / "feedback");
  CsvWriter table(folder / "grades.csv", "name,score,max_score,LUfac,Lsolve,Usolve,id,review");
  std::set<std::string> taken;
  Value::List rows;
  for (const Grade& grade : grades) {
    const Exam& exam = grade.exam;
    table.line(fmt::format("{},{},{},{},{},{},{},{}", csv_cell(grade.submission.label), exam.score(),
                           exam.max_score(), exam.score(Routine::LUfac), exam.score(Routine::Lsolve),
                           exam.score(Routine::Usolve), grade.submission.id, csv_cell(review_of(grade))));
    const std::string page = page_name(grade.submission.name, taken);
    write_file(folder / "feedback" / page, feedback_page(grade, grading.course));
    Fields row = scores(grade);
    row.insert(row.end(), {{"shown_name", printable(grade.submission.label)},
                           {"page", page},
                           {"notes", all_printable(grade.notes)}});
    rows.emplace_back(row);
  }
  table.commit();

  Value::List faults;
  for (const auto& [fault, names] : commonest_faults(grades, grading.course))
    faults.emplace_back(Fields{
        {"fault", fault}, {"count", names.size()}, {"names", fmt::format("{}", fmt::join(names, ", "))}});
  const OtherCalls other = other_calls(grades, grading);
  Value::List functions;
  for (const auto& [call, count] : other.functions)
    functions.emplace_back(Fields{{"call", call}, {"count", count}});
  write_file(folder / "summary.html",
             fill_template("homework/tools/grade/summary.html",
                           {{"submissions", rows},
                            {"faults", faults},
                            {"has_functions", !functions.empty()},
                            {"functions", functions},
                            {"options", other.options.empty() ? Value() : Value(other.options)}}));
}

std::string gradescope_results(const Grade& grade, const Course& course) {
  Value::List tests;
  for (const Routine routine : all_routines) {
    if (grade.exam.max_score(routine) == 0) continue;
    std::string output;
    bool passed = true;
    for (const Mark& mark : grade.exam.marks) {
      if (mark.criterion->routine != routine) continue;
      output += fmt::format("{}: {}\n", points_of(mark), mark.criterion->title);
      passed &= mark.earned;
    }
    for (const Finding& finding : grade.exam.findings) {
      if (finding.call.routine == routine) output += '\n' + explanation(finding, grade, course) + '\n';
    }
    tests.emplace_back(Fields{{"name", course[routine].name},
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
  if (!grade.review.empty())
    output +=
        fmt::format("This score is provisional, and your teacher has to review it: {}.\n", review_of(grade));
  for (const std::string& note : grade.notes) output += fmt::format("Note: {}.\n", note);
  return to_json(Fields{{"score", grade.exam.score()},
                        {"output", output},
                        {"output_format", "text"},
                        {"tests", tests}}) +
         '\n';
}

Printout class_printout(const std::vector<Grade>& grades, const Grading& grading) {
  Printout printout;
  printout.say(" Score  LUfac Lsolve Usolve  Name\n");
  Value::List submissions;
  for (const Grade& grade : grades) {
    const Exam& exam = grade.exam;
    printout.say(fmt::format("{:6.4g} {:6.4g} {:6.4g} {:6.4g}  {}\n", exam.score(),
                             exam.score(Routine::LUfac), exam.score(Routine::Lsolve),
                             exam.score(Routine::Usolve), printable(grade.submission.label)));
    std::vector<std::string> findings = grade.review;
    findings.insert(findings.end(), grade.notes.begin(), grade.notes.end());
    for (const std::string& item : grade.review)
      printout.say(fmt::format("{:31}review: {}\n", "", printable(item)));
    for (const std::string& note : grade.notes)
      printout.say(fmt::format("{:31}note: {}\n", "", printable(note)));
    for (const Finding& finding : exam.findings)
      findings.push_back(explanation(finding, grade, grading.course));
    Fields fields = scores(grade);
    fields.push_back({"findings", findings});
    submissions.emplace_back(fields);
  }
  printout.set("submissions", submissions);

  std::vector<NamesByFault> faults = commonest_faults(grades, grading.course);
  faults.resize(std::min(faults.size(), faults_on_screen));
  if (!faults.empty()) printout.say("\nThe commonest faults:\n");
  for (const auto& [fault, names] : faults) printout.say(fmt::format("{:6}  {}\n", names.size(), fault));

  const OtherCalls other = other_calls(grades, grading);
  if (!other.functions.empty()) printout.say("\nThe submissions that lack a routine define:\n");
  for (const auto& [call, count] : other.functions) printout.say(fmt::format("{:6}  {}\n", count, call));
  if (!other.options.empty())
    printout.say(fmt::format("If these are your course's calls, add: {}\n", other.options));
  printout.set("suggested_options", other.options);
  return printout;
}

}  // namespace homework::grading
