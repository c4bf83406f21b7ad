// Puts values on all the inputs of a design, and writes what its outputs do.
//
// Usage: rig SCRIPT TRACE. The script has words in hex, lowest first:
//   flags WORD...           the output bits that are single signals
//   attempt COMMANDS ;      runs these on a copy of the design as it is at power-up
//   set WORD...             the inputs
//   run CLOCKS              clocks that are not watched
//   watch CLOCKS            and clocks that are, counted from 0 over all of an attempt's
// The trace has "attempt", and then lines of a clock and the outputs just before its rising edge: for every change in
// the first clocks, for every change of a flag, and for the last change of all.
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "design.cc"
#include "settle.h"

namespace {

constexpr uint64_t kFirstClocks = 64, kMostLines = 400;

cxxrtl_design::p_mb__rig design;
using Outputs = cxxrtl::value<decltype(design.p_out__o)::bits>;
Outputs flags;
std::ofstream trace;

template <size_t Bits>
const cxxrtl::value<Bits> &current(const cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits>
const cxxrtl::value<Bits> &current(const cxxrtl::wire<Bits> &port) { return port.curr; }
template <size_t Bits>
cxxrtl::value<Bits> &next(cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits>
cxxrtl::value<Bits> &next(cxxrtl::wire<Bits> &port) { return port.next; }

template <class Value>
void read(std::istream &script, Value &value) {
  for (auto &word : value.data) script >> word;
}

void write(uint64_t clock, const Outputs &outputs) {
  trace << clock;
  for (auto word : outputs.data) trace << ' ' << word;
  trace << '\n';
}

// Whether the last clock changed no register, so that further ones would not either.
bool at_rest;

Outputs clock() {
  design.p_clk__i.set<bool>(false);
  bool changed = settle(design);
  Outputs seen = current(design.p_out__o);
  design.p_clk__i.set<bool>(true);
  at_rest = !settle(design) && !changed;
  return seen;
}

void attempt(std::istream &script) {
  Outputs last;
  uint64_t now = 0, changed = 0, lines = 0, count;
  for (std::string command; script >> std::hex >> command;) {
    if (command == "set") {
      read(script, next(design.p_in__i));
      continue;
    }
    script >> count;
    at_rest = false;
    if (command == "run") {
      for (; count > 0 && !at_rest; count--) clock();
      continue;
    }
    for (; count > 0 && !at_rest; count--, now++) {
      Outputs seen = clock();
      if (now > 0 && seen == last) continue;
      if ((now < kFirstClocks || !seen.bit_xor(last).bit_and(flags).is_zero()) && lines++ < kMostLines) write(now, seen);
      last = seen;
      changed = now;
    }
    now += count;
  }
  write(changed, last);
}

}  // namespace

int main(int, char **argv) {
  std::ifstream script(argv[1]);
  trace.open(argv[2]);
  trace << std::hex;
  for (std::string command, commands; script >> std::hex >> command;) {
    if (command == "flags") {
      read(script, flags);
      continue;
    }
    std::getline(script, commands, ';');
    trace << "attempt" << std::endl;
    if (fork() == 0) {
      std::istringstream own(commands);
      attempt(own);
      trace.flush();
      _exit(0);
    }
    wait(nullptr);
  }
}
