// Lets `pendula grade --command` call C++ submissions. Each student hands in lu.h, which defines
//   int LUfac(Rows& A, std::vector<int>& p);
//   int Lsolve(const Rows& A, const std::vector<int>& p, std::vector<double>& b);
//   int Usolve(const Rows& A, std::vector<double>& c);
// They work in place and return iflag.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "lu.h"

using Rows = std::vector<std::vector<double>>;

static Rows read_rows() {
  std::string word;
  std::cin >> word;
  std::size_t rows = 0;
  std::size_t cols = 1;  // a shape such as "3" has no second number
  std::sscanf(word.c_str(), "%zux%zu", &rows, &cols);
  Rows A(rows, std::vector<double>(cols));
  for (std::vector<double>& row : A) {
    for (double& entry : row) entry = std::cin >> word ? std::strtod(word.c_str(), nullptr) : 0;
  }
  return A;
}

template <class T>
static std::vector<T> read_vector() {
  std::vector<T> v;
  for (const std::vector<double>& row : read_rows()) v.insert(v.end(), row.begin(), row.end());
  return v;
}

template <class T>
static void write_entries(const std::vector<T>& v) {
  for (const T entry : v) std::printf(" %.17g", static_cast<double>(entry));
}

static void answer(const std::string& routine) {
  Rows A = read_rows();
  std::vector<int> p;
  if (routine == "LUfac") {
    const int iflag = LUfac(A, p);
    std::printf("\n@pendula returned %d %zux%zu", iflag, A.size(), A.empty() ? 0 : A[0].size());
    for (const std::vector<double>& row : A) write_entries(row);
    std::printf(" %zu", p.size());
    write_entries(p);
    return;
  }
  if (routine == "Lsolve") p = read_vector<int>();
  std::vector<double> b = read_vector<double>();
  const int iflag = routine == "Lsolve" ? Lsolve(A, p, b) : Usolve(A, b);
  std::printf("\n@pendula returned %d %zu", iflag, b.size());
  write_entries(b);
}

int main() {
  std::cout << "@pendula ready" << std::endl;
  for (std::string routine; std::cin >> routine; std::cout << std::endl) {
    try {
      answer(routine);
    } catch (const std::exception& error) {
      std::printf("\n@pendula error %s", error.what());
    }
  }
}
