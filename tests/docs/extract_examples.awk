# Gathers the ```cpp blocks of Markdown files into one program that runs each. A block is a whole program, or
# the body of a function. Usage: awk -v output=FILE -f extract_examples.awk PAGE...
/^```cpp$/ { inside = 1; whole = 0; body = "#line " (FNR + 1) " \"" FILENAME "\"\n"; next }
inside && /^```$/ {
  inside = 0
  count++
  examples = examples "namespace example" count " {\n" (whole ? body : "void run() {\n" body "}\n") "}\n"
  calls = calls "  example" count "::run();\n"
  next
}
inside && /^#include/ { includes = includes $0 "\n"; body = body "\n"; next }
inside { if (sub(/^int main\(\)/, "void run()")) whole = 1; body = body $0 "\n" }
END {
  if (count == 0) exit 1
  printf "%s%sint main() {\n%s}\n", includes, examples, calls > output
}
