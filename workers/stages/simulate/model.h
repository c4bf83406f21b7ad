// What the host knows of a core. It is the same for all of them, so the host is compiled once.
#pragma once
#include <cstdint>

struct Pins {
  bool clk, rst, in_valid, start, out_ready;
  uint32_t in_sel, in_data, feedback;
  // Of the adapter of a user's multiplier, as are the two counts of clocks.
  uint32_t probe, pace;

  bool in_ready, ready, done, out_valid;
  uint32_t out_data, load_clocks, unload_clocks;
};

extern const bool kAdapted;

// Applies the inputs, lets the core settle, and reads its outputs.
void step(Pins &pins);
// The text that the present state adds to a waveform. It is empty unless the model was compiled with WAVEFORM.
const char *sample(uint64_t time_ns);
