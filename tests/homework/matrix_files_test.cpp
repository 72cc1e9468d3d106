#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <string>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "homework/errors.hpp"
#include "homework/io/output/matrix_text.hpp"
#include "homework/io/reading/read.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace homework::matrix_files;
using testing::HasSubstr;

const OptionWords words{"--max-size",    "--decimal point", "--decimal comma", "--header A",
                        "--no-header A", "--row-names A",   "--no-row-names A"};
const ReadOptions as_matrix{.usual_names = {"A"}, .words = words};

ReadOptions as_vector(std::size_t n) {
  return {.argument = "B", .usual_names = {"b"}, .length = n, .words = words};
}

Matrix read(std::string_view text, const ReadOptions& options = as_matrix) {
  return read_bytes(text, "f", options).matrix;
}

std::string refusal(const std::function<void()>& reading) {
  try {
    reading();
  } catch (const homework::UsageError& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal(std::string_view text, const ReadOptions& options = as_matrix) {
  return refusal([&] { read(text, options); });
}

std::string gzipped(const std::string& text) {
  std::string bytes;
  boost::iostreams::filtering_ostream out;
  out.push(boost::iostreams::gzip_compressor());
  out.push(boost::iostreams::back_inserter(bytes));
  out << text;
  out.reset();
  return bytes;
}

TEST(MatrixFiles, ReadsEveryWayOfWritingOneMatrix) {
  const Matrix expected{{1, -2.5}, {3, 4}};
  for (const char* const text : {
           "Stiffness matrix\n\nleft,right\nkN,kN\n1,-2.5,,\n,,,\n3,4,,\n,,,\n",
           "Exported,2024\nBy,someone\nx,y\n1,-2.5\n3,4\n",
           "Homework 1\n\n1 -2.5\n3 4\n",
           "Homework 1\n1 -2.5\n3 4\n",
           "1 -2.5;\n3 4;\n",
           "1, -2.5;\n3, 4\n",
           "  V1\n1  1\n2  3\n    V2\n1 -2.5\n2  4.0\n",
           "\"1\" 1 -2.5\n\"2\" 3 4\n",
           "name,0,1\na,1,-2.5\nb,3,4\n",
           ",,\n,1,-2.5\n,3,4\n",
           "1,\"-2,5\"\n3,4\n",
           "\"1\", \"-2.5\"\n\"3\", \"4\"\n",
           "1\t-2,5\n3\t4\n",
           "1\t\t-2.5\n3\t4\n",
           "Row 1\t1\t-2.5\nRow 2\t3\t4\n",
           "1 -2.5 # first\n3 4\n",
           "```csv\n1,-2.5\n3,4\n```\n",
           "   0    1\n0  1 -2.5\n1  3  4.0\n",
           ",0,1\n7,1,-2.5\n2,3,4\n",
           "id,a,b\n10,1,-2.5\n20,3,4\n",
           "a b\n1 1 -2.5\n2 3 4\n",
           "0,1\n1.0,-2.5\n3.0,4.0\n",
           "     [,1]\n[1,]    1\n[2,]    3\n     [,2]\n[1,] -2.5\n[2,]    4\n",
           "     a    b\n[1,] 1 -2.5\n[2,] 3  4\n",
           ">> A\nA =\n  1.0e+01 *\n Column 1:\n 0.1\n 0.3\n Column 2:\n -0.25\n 0.4\n",
           "import numpy as np\nA = np.array([[1, -2.5],\n  [3, 4],\n], dtype=np.float64)\n",
           "array([[ 1. ,  3. ],\n       [-2.5,  4. ]]).T",
           "clear; clc\nn = 2;\n%{\nA = [9 9; 9 9]\n%}\nA = [1 -5/2\n3 4]; b = [1; 2];\nx = A\\b\n",
           "{{1, -2.5}, {3, 4}}",
           "A =\n[1 3; -2.5 4]'",
           "# name: s\n# type: string\n# elements: 1\n# length: 1\nx\n"
           "# name: A\n# type: matrix\n# ndims: 2\n 2 2\n1\n3\n-2.5\n4\n",
       }) {
    ASSERT_EQ(refusal(text), "accepted") << text;
    EXPECT_EQ(read(text), expected) << text;
  }
}

TEST(MatrixFiles, ReadsOtherSpecialForms) {
  EXPECT_EQ(read("[]"), Matrix());
  EXPECT_EQ(read("zeros(0, 1)"), Matrix(0, 1));
  EXPECT_EQ(read("[1]"), Matrix{{1}});
  EXPECT_EQ(read("[1] 5 6\n[3] 7\n", as_vector(3)), (Matrix{{5}, {6}, {7}}));
  EXPECT_EQ(read("[5. 6.\n 7.]", as_vector(3)), (Matrix{{5, 6, 7}}));
  EXPECT_EQ(read("# name: b\n# type: double_range\n# base, limit, increment\n1 6 2\n"), (Matrix{{1, 3, 5}}));
  EXPECT_EQ(read("# name: P\n# type: permutation matrix\n# size: 3\n# orient: c\n2\n3\n1\n"),
            (Matrix{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}));
}

TEST(MatrixFiles, KeepsNumbersThatOnlyResembleLabels) {
  EXPECT_EQ(read("Matrix A\n1 5 6\n2 7 8\n3 9 0\n"), (Matrix{{1, 5, 6}, {2, 7, 8}, {3, 9, 0}}));
  EXPECT_EQ(read("0,1,2\n3,4,5\n6,7,9\n"), (Matrix{{0, 1, 2}, {3, 4, 5}, {6, 7, 9}}));
  EXPECT_EQ(read("0 1\n2 3\n4 5\n").rows(), 3U);
  EXPECT_EQ(read("0\n1\n2\n", as_vector(2)).rows(), 3U);
}

TEST(MatrixFiles, NamesThePlaceAndTheCause) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1 2\n3 4x\n", "f, line 2, column 3: '4x' is not a number"},
           {"x,2\n3,4\n", "line 1, column 1: 'x' is not"},
           {"1,2\n#DIV/0!,4\n", "line 2, column 1: '#DIV/0!' marks a missing"},
           {"1 2\n3 L\xE4nge\n", "'L?nge' is not"},
           {"NA\n2\n3\n", "missing"},
           {"1,2\n3,\n", "empty cell"},
           {",V1,V2\n1,5,\n2,6,\n", "'V2' has no values"},
           {",0,1\n0,(1),2\n1,(3),4\n", "line 2, column 3"},
           {",2\n3,4\n", "empty cell"},
           {"1;2,5\n3.5;4\n", "decimal mark"},
           {"1\t1,000\n3\t4\n", "--decimal"},
           {"1 1e999\n", "range"},
           {"1 1e-999\n", "range"},
           {"1 0x10\n", "not a number"},
           {"1 2+3i\n", "complex"},
           {"[1 - 2]", "expression"},
           {"[1.5-100]", "not a number"},
           {"[1 2; 3 4] * 2", "expression"},
           {"[1 2; 3", "row 2 has 1 entry"},
           {"[1 2", "closing bracket"},
           {"[[1; 2], [3; 4]]", "unexpected ';'"},
           {"A = [1 2; 3 4];\nA(1, 1) = 5;\n", "line 2, column 1: 'A' is computed"},
           {"X = [1]\nY = [2]\n", "FILE:NAME"},
           {"%%MatrixMarket matrix array real general\n1 2\n1\n", "1 of the 2"},
           {"%%MatrixMarket matrix array real general\n1 1\n1\n2\n", "more entries"},
           {"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "one triangle"},
           {"PK\x03\x04", "not text"},
           {"1;2\n#¡DIV/0!;7\n3;4\n", "line 2, column 1"},
           {"#ДЕЛ/0!;7\n1;2\n3;4\n", "missing"},
           {"1,2\n#YOK,7\n3,4\n", "missing"},
           {"1\t2\n#####\t7\n3\t4\n", "missing"},
           {"1\n#N/D\n3\n", "missing"},
           {"3\n1 2 3\n4 5 6\n7 8 9\n", "--header A"},
           {"1 1e-999\n", "range"},
       }) {
    EXPECT_THAT(refusal(text), HasSubstr(cause)) << text;
  }
  const std::string whole = gzipped("1 2\n3 4\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
}

TEST(MatrixFiles, ADamagedBannerIsStillABanner) {
  for (const std::string start :
       {"%% MatrixMarket", "%%Matrix Market", "%%MatrixMarkt", "MatrixMarket", "# MatrixMarket"}) {
    EXPECT_EQ(read(start + " matrix coordinate real general\n2 2 2\n1 2 5\n2 1 7\n"),
              (Matrix{{0, 5}, {7, 0}}))
        << start;
  }
  EXPECT_EQ(read("% from the Matrix Market\n#TODO 2 more\n#A,B\n#####\n1,2\n3,4\n"),
            (Matrix{{1, 2}, {3, 4}}));
}

TEST(MatrixFiles, ABannerInsideACommentIsNoted) {
  const std::string comment = "% written as MatrixMarket matrix coordinate real general\n";
  EXPECT_THAT(read_bytes(comment + "2 2 2\n1 1 4\n2 2 9\n", "f", as_matrix).notes,
              testing::ElementsAre(HasSubstr("%%MatrixMarket")));
  EXPECT_THAT(read_bytes(comment + "0.5 2\n1 4\n", "f", as_matrix).notes, testing::IsEmpty());
}

TEST(MatrixFiles, ARowOfTotalsIsNoted) {
  EXPECT_THAT(read_bytes(",a,b,Total\nx,1,2,3\ny,4,5,9\nTotal,5,7,12\n", "f", as_matrix).notes,
              testing::Contains(HasSubstr("kept the row 'Total'")));
}

TEST(MatrixFiles, ASeriesLeavesOutTextAndTotals) {
  for (const char* const table :
       {"t,phase,x\n0,up,1.5\n1,down,2.5\n", "t;x;note\n0;1,5;\n1;2,5;a bounce\n", "0 1.5 up\n1 2.5 down\n",
        "t,x\n0,1.5\n1,2.5\nTotal,4\n", ",t,x,method\n0,0,1.5,RK4\n1,1,2.5,RK4\n"})
    EXPECT_EQ(read(table, {.series = true}), (Matrix{{0, 1.5}, {1, 2.5}})) << table;
  EXPECT_THAT(refusal("0,1,2\n1,2,3\n2,oops,4\n", {.series = true}), HasSubstr("'oops' is not a number"));
}

TEST(MatrixFiles, OctavesRangesIndicesAndMembersAreUnderstood) {
  const auto scalar = [](const std::string& name, int value) {
    return fmt::format("# name: {}\n# type: scalar\n{}\n\n\n", name, value);
  };
  const std::string head = "# Created by Octave 7.3.0\n";
  const std::string structure = "# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n# length: 2\n";
  const std::string closure =
      "# name: f\n# type: function handle\n@<anonymous>\n@(x) A * x\n# length: 1\n" + scalar("A", 1);
  EXPECT_EQ(read(head + structure + closure + scalar("A", 2) + scalar("A", 3) + closure), (Matrix{{3}}));
  EXPECT_EQ(read(head + "# name: b\n# type: double_range\n# base, limit, increment\n10 10.199999999999999 "
                        "0.10000000000000001\n"),
            (Matrix{{10, 10.1, 10.2}}));
  EXPECT_EQ(read(head + "# name: p\n# type: lazy_index\n# name: index_value\n# type: matrix\n# rows: 1\n# "
                        "columns: 2\n 2 1\n"),
            (Matrix{{2, 1}}));
}

TEST(MatrixFiles, LiteralsKnowPiAndHilbertsMatrix) {
  EXPECT_EQ(read("hilb(2)"), (Matrix{{1, 0.5}, {0.5, 1.0 / 3}}));
  EXPECT_EQ(read("[pi/2 -pi; 2*pi np.pi]"), (Matrix{{M_PI / 2, -M_PI}, {2 * M_PI, M_PI}}));
}

TEST(MatrixFiles, OptionsSettleWhatIsAmbiguous) {
  ReadOptions options = as_vector(2);
  EXPECT_THAT(refusal("1,5\n2,25\n", options), HasSubstr("--decimal"));
  options.decimal = ',';
  EXPECT_EQ(read("1,5\n2,25\n", options), (Matrix{{1.5}, {2.25}}));
  EXPECT_EQ(read("1.5\n2.25\n", options), (Matrix{{1.5}, {2.25}}));
  options.decimal = '.';
  EXPECT_EQ(read("1,5\n2,25\n", options), (Matrix{{1, 5}, {2, 25}}));
  EXPECT_EQ(read("\"1,000\"\n2.5\n", options), (Matrix{{1000}, {2.5}}));
  options.header = options.row_names = true;
  EXPECT_EQ(read("9 8\n7 1\n6 2\n", options), (Matrix{{1}, {2}}));
}

TEST(MatrixFiles, RefusesEndlessInputAfterReadingLittle) {
  for (const auto& [start, repeated] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "0 "},
           {"", "0\n"},
           {"", "0"},
           {"", " "},
           {"", "# a comment 123456789 that comes again and again, without any end to it\n"},
           {"", "["},
           {"[", "1, "},
           {"[", "[1],"},
           {"A =\n", "1\n"},
           {"%%MatrixMarket matrix array real general\n10001 10001\n", "1\n"},
           {"%%MatrixMarket matrix coordinate real general\n2 2 999999999999\n", "1 1 1\n"},
           {"# name: A\n# type: matrix\n# rows: 99999\n# columns: 1\n", "1\n"},
       }) {
    std::size_t given = 0;
    const auto endless = [&given, &head = start, &tail = repeated](char* buffer, std::size_t size) {
      for (std::size_t k = 0; k < size; ++k, ++given) {
        buffer[k] = given < head.size() ? head[given] : tail[(given - head.size()) % tail.size()];
      }
      return size;
    };
    EXPECT_THAT(refusal([&] { (void)read_stream(endless, "f", as_matrix); }), HasSubstr("limit")) << repeated;
    EXPECT_LT(given, 12U << 20) << repeated;
  }
  EXPECT_EQ(refusal("1 2\n3 4\n", {.max_size = 2}), "accepted");
  EXPECT_THAT(refusal("1 2 3\n", {.max_size = 2, .words = words}), HasSubstr("; --max-size raises it"));
  EXPECT_THAT(refusal("1 2 3\n", {.max_size = 2}), testing::EndsWith("limit of 2 for a dense matrix"));
}

// A way to write a matrix. In the patterns, @ is the row's number, and R and C are the sizes.
struct Style {
  std::string head;
  std::string column_name;  // after the head, for each column
  std::string row_start;
  std::string between;
  std::string row_end;
  std::string tail;
  char decimal = '.';
  char exponent = 'e';
  bool by_columns = false;
};

std::string filled(const std::string& pattern, std::size_t index, const Matrix& A) {
  std::string text;
  for (const char c : pattern) {
    text += c == '@'   ? std::to_string(index + 1)
            : c == 'R' ? std::to_string(A.rows())
            : c == 'C' ? std::to_string(A.cols())
                       : std::string(1, c);
  }
  return text;
}

std::string written(const Matrix& A, const Style& style) {
  std::string text = filled(style.head, 0, A);
  for (std::size_t j = 0; j < A.cols(); ++j) text += filled(style.column_name, j, A);
  if (!style.column_name.empty()) text += '\n';
  for (std::size_t i = 0; i < (style.by_columns ? A.cols() : A.rows()); ++i) {
    text += filled(style.row_start, i, A);
    for (std::size_t j = 0; j < (style.by_columns ? A.rows() : A.cols()); ++j) {
      std::string number = fmt::format("{:.16e}", style.by_columns ? A(j, i) : A(i, j));
      std::replace(number.begin(), number.end(), '.', style.decimal);
      std::replace(number.begin(), number.end(), 'e', style.exponent);
      text += (j > 0 ? style.between : "") + number;
    }
    text += style.row_end;
  }
  return text + style.tail;
}

/// With a random line end, encoding and compression.
std::string stored(const std::string& text, std::mt19937_64& random) {
  const std::string line_end = std::array{"\n", "\r\n", "\r"}[random() % 3];
  const std::size_t encoding = random() % 4;
  std::string bytes = std::array{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}[encoding];
  for (const char original : text) {
    for (const char c : original == '\n' ? line_end : std::string(1, original)) {
      if (encoding == 3) bytes += '\0';
      bytes += c;
      if (encoding == 2) bytes += '\0';
    }
  }
  return random() % 2 == 0 ? gzipped(bytes) : bytes;
}

Matrix random_bits(std::size_t rows, std::size_t cols, std::mt19937_64& random) {
  Matrix A(rows, cols);
  std::generate_n(A.data(), rows * cols, [&] {
    const auto x = std::bit_cast<double>(random());
    const std::array special{-0.0, 5e-324, -HUGE_VAL, 1e-120, -7.0};
    return std::isnan(x) || random() % 4 == 0 ? special[random() % special.size()] : x;
  });
  return A;
}

bool same_bits(const Matrix& A, const Matrix& B) {
  return A == B && std::equal(A.data(), A.data() + A.rows() * A.cols(), B.data(),
                              [](double a, double b) { return std::signbit(a) == std::signbit(b); });
}

TEST(MatrixFiles, AnyMatrixInAnyStyleReadsBackToTheBit) {
  const std::vector<Style> styles{
      {"", "", "", " ", "\n", ""},
      {"", "", "  ", "  ", "\n", "", '.', 'D'},
      {"", "", "", ",", ",,\n", ",,,\n"},
      {"A title\n\n", "x@\t", "", "\t", "\n", ""},
      {"", "", "", ";", ";\n", "", ',', 'E'},
      {"sep=;\n", "", "", ";", "\n", "", ','},
      {"\"\"", ",\"V@\"", "\"@\",", ",", "\n", ""},
      {"", "\"V@\" ", "\"@\" ", " ", "\n", ""},
      {"", ",@", "@,", ",", "\n", ""},
      {"", " [,@]", "[@,] ", " ", "\n", ""},
      {"A =\n\n", "", "  ", "  ", "\n", ""},
      {"A = [", "", "", ", ...\n", "; % row\n", "];"},
      {"[", "", "", " ", ";", "]'", '.', 'e', true},
      {"np.array([", "", "[", ", ", "],\n", "])"},
      {"[", "", "[", "\n ", "]\n", "]"},
      {"# name: A\n# type: matrix\n# rows: R\n# columns: C\n", "", " ", " ", "\n", ""},
      {"%%MatrixMarket matrix array real general\nR C\n", "", "", "\n", "\n", "", '.', 'e', true},
  };
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const std::size_t rows = 1 + random() % 6;
    const Matrix A = random_bits(rows, 1 + random() % 6, random);
    for (const Style& style : styles) {
      const std::string text = written(A, style);
      const std::string bytes = stored(text, random);
      ASSERT_EQ(refusal(bytes), "accepted") << text;
      ASSERT_TRUE(same_bits(read(bytes), A)) << text;
    }
    std::string entries = fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", rows,
                                      A.cols(), rows * A.cols());
    for (std::size_t k = 0; k < rows * A.cols(); ++k)
      entries += fmt::format("{} {} {}\n", k % rows + 1, k / rows + 1, A.data()[k]);
    ASSERT_TRUE(same_bits(read(stored(entries, random)), A)) << entries;

    const support::Sandbox box;
    homework::save_variables(box.path("saved"), {{"A", &A}});
    ASSERT_TRUE(same_bits(read(box.read("saved")), A));
  }
}

TEST(MatrixFiles, ReadsPastTheSampleAndAcrossCutsInOneLongLine) {
  std::mt19937_64 random(2);
  const Matrix A = random_bits(250, 250, random);
  for (const Style& style : {Style{"[", "", "[", ",", "],", "]"}, Style{"", "", "", ",", "\r\n", ""}}) {
    EXPECT_TRUE(same_bits(read(written(A, style), {.max_size = 250}), A));
  }
}

}  // namespace
