// Joins the circuit in the file `circuit.txt` to the simulation's host. The file ends with the nets of each port.
#include "circuit.h"
#include "model.h"

const bool kAdapted = false;

namespace {

FILE *opened(const char *name) {
  FILE *file = fopen(name, "r");
  if (!file) fail(name);
  return file;
}

Circuit circuit(opened("circuit.txt"));
// In the order of `PORTS` in hdl/ports.py.
const Nets clk = circuit.list(), rst = circuit.list(), in_valid = circuit.list(), in_ready = circuit.list(),
           in_sel = circuit.list(), in_data = circuit.list(), start = circuit.list(), ready = circuit.list(),
           feedback = circuit.list(), done = circuit.list(), out_valid = circuit.list(), out_ready = circuit.list(),
           out_data = circuit.list();

void drive(const Nets &port, uint32_t value) {
  for (size_t bit = 0; bit < port.size(); bit++) circuit.set(port[bit], value >> bit & 1);
}

}  // namespace

void step(Pins &pins) {
  drive(clk, pins.clk);
  drive(rst, pins.rst);
  drive(in_valid, pins.in_valid);
  drive(in_sel, pins.in_sel);
  drive(in_data, pins.in_data);
  drive(start, pins.start);
  drive(feedback, pins.feedback);
  drive(out_ready, pins.out_ready);
  circuit.step();
  pins.in_ready = circuit.word(in_ready);
  pins.ready = circuit.word(ready);
  pins.done = circuit.word(done);
  pins.out_valid = circuit.word(out_valid);
  pins.out_data = circuit.word(out_data);
}

const char *sample(uint64_t) { return ""; }
