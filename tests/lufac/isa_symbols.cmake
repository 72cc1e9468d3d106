# Fails if OBJECTS, built for the instruction set ISA, define a function that does not carry that set in its
# name. The linker could pick such a copy for ordinary code, on a machine that cannot run it.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECTS} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TWi] [^\n]+" functions "${listing}")
if(NOT functions)
  message(FATAL_ERROR "found no function in ${OBJECTS}")
endif()

# Mangled, the set is a namespace of its name, or an Isa template argument of its number.
string(LENGTH ${ISA} length)
set(instruction_sets baseline avx2 avx512)
list(FIND instruction_sets ${ISA} number)
list(FILTER functions EXCLUDE REGEX "${length}${ISA}|3IsaE${number}E|__clang_call_terminate")
if(functions)
  list(JOIN functions "\n" shared)
  message(FATAL_ERROR "${ISA} code that ordinary code could be linked to:\n${shared}")
endif()
