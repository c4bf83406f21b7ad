// Joins the core that Yosys wrote to the host.
#include "core.cc"
#include "model.h"
#include "settle.h"

static cxxrtl_design::p_mb__core core;

#ifdef MB_PROBE
const bool kAdapted = true;
#else
const bool kAdapted = false;
#endif

void step(Pins &pins) {
  core.p_clk__i.set<bool>(pins.clk);
  core.p_rst__i.set<bool>(pins.rst);
  core.p_in__valid__i.set<bool>(pins.in_valid);
  core.p_in__sel__i.set<uint32_t>(pins.in_sel);
  core.p_in__data__i.set<uint32_t>(pins.in_data);
  core.p_start__i.set<bool>(pins.start);
  core.p_feedback__i.set<uint32_t>(pins.feedback);
  core.p_out__ready__i.set<bool>(pins.out_ready);
#ifdef MB_PROBE
  core.p_probe__i.set<uint32_t>(pins.probe);
  core.p_pace__i.set<uint32_t>(pins.pace);
#endif
#ifdef MB_DERIVED_CLOCKS
  settle(core);
#else
  core.step();
#endif
  pins.in_ready = core.p_in__ready__o.get<bool>();
  pins.ready = core.p_ready__o.get<bool>();
  pins.done = core.p_done__o.get<bool>();
  pins.out_valid = core.p_out__valid__o.get<bool>();
  pins.out_data = core.p_out__data__o.get<uint32_t>();
#ifdef MB_PROBE
  pins.load_clocks = core.p_load__clocks__o.get<uint32_t>();
  pins.unload_clocks = core.p_unload__clocks__o.get<uint32_t>();
#endif
}

#ifdef WAVEFORM
#include <cxxrtl/cxxrtl_vcd.h>

const char *sample(uint64_t time_ns) {
  static cxxrtl::debug_items items;
  static cxxrtl::vcd_writer vcd;
  vcd.buffer.clear();
  if (items.table.empty()) {
    core.debug_info(&items, nullptr, "mb_core ");
    vcd.timescale(1, "ns");
    vcd.add_without_memories(items);
  }
  core.step();
  vcd.sample(time_ns);
  return vcd.buffer.c_str();
}
#else
const char *sample(uint64_t) { return ""; }
#endif
