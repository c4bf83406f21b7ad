# Every figure has a `from`: where it is given, or `{estimate: how it was made}`. These are the ones that recur.
sources:
  - &ecp5-sheet Lattice FPGA-DS-02012-1.9
  - &ice40-sheet Lattice FPGA-DS-02029-3.5, table 2.1
  - &ultraplus-sheet Lattice FPGA-DS-02008-1.4, table 2.1
  - &ds100 Xilinx DS100 v5.1, table 1
  - &ds180 Xilinx DS180 v2.0, tables 4, 6 and 8
  - &ds190 Xilinx DS190 v1.11.1, table 1
  - &ds890 Xilinx DS890 v3.12
  - &ise ISE's reports
  - &vivado Vivado's reports
  - &quartus Quartus's reports
  - &yosys Yosys's model of the primitive
  - &as-virtex5 {estimate: "taken to be as in Virtex-5 and Virtex-7, which came before and after it"}

# A part string belongs to the first family whose `dies` it matches, read by the `spelling` of that name in parts.py.
# The weights of `sec` follow from `slice_lut4s`, `dsp_bits` and `bram_kbit`.
# `options` are what the tools must be told of a family:
#   yosys: its name to Yosys's synth_xilinx, synth_intel or synth_intel_alm
#   yosys_models: Yosys's models of its cells
#   pll: a kind of PLL in workers/stages/board/clocking.py
#   dsp48: the block that hdl/common/mb_dsp48.v instantiates
#   icestorm: IceStorm unpacks its bitstreams
#   ise_releases: the first and last major release that has it
#   ise_old_parser: XST's default parser is the old one
#   quartus_editions: those that have it, if they are not Lite and Standard
shared:
  - &ice40
    {vendor: Lattice, family: ice40, spelling: ice40, toolchains: [nextpnr, yosys],
     slice_unit: logic cell, slice_lut4s: 1, slice_from: *ice40-sheet,
     bram_unit: 4 Kb block, bram_kbit: 4, bram_from: *ice40-sheet,
     options: {yosys_models: +/ice40/cells_sim.v, pll: SB_PLL40, icestorm: true}}
  - &lut4-xilinx
    {vendor: AMD, spelling: ise, toolchains: [ise, yosys], slice_unit: slice, slice_lut4s: 2, slice_from: *ise,
     dsp_unit: MULT18X18, dsp_bits: [18, 18], dsp_signed: true, dsp_from: *yosys,
     bram_unit: 18 Kb block, bram_kbit: 18, bram_from: *yosys}
  - &lut6-xilinx
    {vendor: AMD, spelling: ise, toolchains: [ise, yosys], slice_unit: slice, slice_lut4s: 6.4,
     slice_from: {estimate: "four six-input LUTs at 1.6 each, the ratio of logic cells to LUTs in Xilinx DS180 v2.0"},
     dsp_unit: DSP slice, dsp_bits: [25, 18], dsp_signed: true, bram_unit: 36 Kb tile, bram_kbit: 36}
  - &series7 {<<: *lut6-xilinx, spelling: series7, toolchains: [vivado, yosys], dsp_from: *ds180, bram_from: *ds180,
              options: {yosys: xc7, pll: MMCME2, dsp48: DSP48E1}}
  - &ultrascale
    {<<: *series7, spelling: ultrascale, slice_unit: CLB, slice_lut4s: 12.8,
     slice_from: {estimate: "eight six-input LUTs at 1.6 each, as in the 7 series"},
     dsp_bits: [27, 18], dsp_from: *ds890, bram_from: *ds890}
  - &logic-elements
    {vendor: Intel, spelling: intel, toolchains: [quartus, yosys],
     slice_unit: logic element, slice_lut4s: 1, slice_from: *yosys, dsp_unit: 9-bit element, dsp_bits: [18, 9],
     dsp_from: {estimate: "half of the 18 x 18 multiplier that two elements make"},
     bram_unit: M9K block, bram_kbit: 9, bram_from: *quartus, typical_mhz: 120,
     # Yosys maps multipliers only for MAX 10. The other three families have its logic element, M9K and multiplier.
     options: {yosys: max10, pll: altpll}}
  - &alms
    {vendor: Intel, spelling: intel, toolchains: [quartus], slice_unit: ALM, slice_lut4s: 2,
     slice_from: {estimate: "each of an ALM's two ALUTs counted as one four-input LUT"},
     dsp_unit: DSP block, dsp_bits: [27, 27], dsp_from: Intel's device overview,
     bram_unit: M20K block, bram_kbit: 20, bram_from: *quartus, typical_mhz: 300}

families:
  - {vendor: Lattice, family: ecp5, family_name: ECP5, spelling: ecp5, dies: 'lfe5u-12f|lfe5u(?:m|m5g)?-[248]5f',
     toolchains: [nextpnr, yosys], slice_unit: slice, slice_lut4s: 2, slice_from: *ecp5-sheet,
     dsp_unit: MULT18X18D, dsp_bits: [18, 18], dsp_from: *ecp5-sheet,
     bram_unit: 18 Kb block, bram_kbit: 18, bram_from: *ecp5-sheet, typical_mhz: 100,
     options: {yosys_models: +/lattice/cells_sim_ecp5.v, pll: EHXPLLL}}
  - {<<: *ice40, family_name: iCE40 LP/HX, dies: '(?:hx|lp)[148]k|lp384', typical_mhz: 100}
  - {<<: *ice40, family_name: iCE40 UltraPlus, dies: 'up[35]k', dsp_unit: SB_MAC16, dsp_bits: [16, 16],
     slice_from: *ultraplus-sheet, dsp_from: *ultraplus-sheet, bram_from: *ultraplus-sheet, typical_mhz: 40}

  - {<<: *lut4-xilinx, family: spartan3, family_name: Spartan-3, dies: '3s\d+', typical_mhz: 80,
     options: {yosys: xc3s, ise_old_parser: true}}
  - {<<: *lut4-xilinx, family: spartan3e, family_name: Spartan-3E, dies: '3s\d+e', typical_mhz: 90,
     options: {yosys: xc3se, ise_old_parser: true}}
  - {<<: *lut4-xilinx, family: virtex2p, family_name: Virtex-II Pro, dies: '2vpx?\d+', typical_mhz: 120,
     options: {yosys: xc2vp, ise_releases: [1, 10]}}
  - {<<: *lut6-xilinx, family: virtex5, family_name: Virtex-5, dies: '5v[lsft]x\d+t?',
     dsp_from: *ds100, bram_from: *ds100, typical_mhz: 150,
     options: {yosys: xc5v, ise_old_parser: true}}
  - {<<: *lut6-xilinx, family: virtex6, family_name: Virtex-6, dies: '6v[lshc]x\d+t?',
     dsp_from: *as-virtex5, bram_from: *as-virtex5, typical_mhz: 200,
     options: {yosys: xc6v, ise_releases: [11, 14]}}
  - {<<: *lut6-xilinx, family: spartan6, family_name: Spartan-6, dies: '6slx\d+t?', dsp_bits: [18, 18],
     dsp_from: *yosys, bram_unit: 18 Kb block, bram_kbit: 18, bram_from: *yosys, typical_mhz: 120,
     options: {yosys: xc6s, ise_releases: [11, 14]}}

  - {<<: *series7, family: spartan7, family_name: Spartan-7, dies: '7s\d+', typical_mhz: 150}
  - {<<: *series7, family: artix7, family_name: Artix-7, dies: '7a\d+t', typical_mhz: 150}
  - {<<: *series7, family: kintex7, family_name: Kintex-7, dies: '7k\d+t', typical_mhz: 250}
  - {<<: *series7, family: virtex7, family_name: Virtex-7, dies: '7v[xh]?\d+t', typical_mhz: 250,
     weights_from: "Li and others, 2023, equation 10"}
  - {<<: *series7, family: zynq7, family_name: Zynq-7000, dies: '7z(?:007s|01[24]s|\d{3})',
     dsp_from: *ds190, bram_from: *ds190, typical_mhz: 150}
  - {<<: *ultrascale, family: ultrascale, family_name: UltraScale, dies: '[kv]u\d{3}', typical_mhz: 300,
     options: {yosys: xcu, pll: MMCME3, dsp48: DSP48E2}}
  # The dies are those of the FPGAs, the Zynqs, the Alveo cards and the Kria modules.
  - {<<: *ultrascale, family: ultrascaleplus, family_name: UltraScale+, typical_mhz: 350,
     dies: '[aksv]u\d+p|zu\d+(?:t?[ce]g|ev|dr)|u(?:2[056]0?|280|[35]0|55[cn]|x35)|k2[46]',
     options: {yosys: xcup, pll: MMCME4, dsp48: DSP48E2}}

  - {<<: *logic-elements, family: cyclone4e, family_name: Cyclone IV E, dies: 'ep4ce\d+'}
  - {<<: *logic-elements, family: cyclone4gx, family_name: Cyclone IV GX, dies: 'ep4cgx\d+'}
  - {<<: *logic-elements, family: cyclone10lp, family_name: Cyclone 10 LP, dies: '10cl\d{3}'}
  - {<<: *logic-elements, family: max10, family_name: MAX 10, dies: '10m\d\d'}
  - {<<: *alms, family: cyclone5, family_name: Cyclone V, dies: '5c(?:e|g[xt]|s[ext])[bfm][acd]\d',
     toolchains: [quartus, yosys], dsp_from: *yosys, bram_unit: M10K block, bram_kbit: 10, typical_mhz: 150,
     options: {yosys: cyclonev}}
  - {<<: *alms, family: cyclone10gx, family_name: Cyclone 10 GX, dies: '10cx\d{3}',
     options: {quartus_editions: [Pro]}}
  - {<<: *alms, family: arria10, family_name: Arria 10, dies: '10a[xst]\d{3}',
     options: {quartus_editions: [Standard, Pro]}}

# Real parts of these families that cannot be measured, by how they start.
refused:
  lae5u: >-
    is an automotive ECP5, for which montbench has no delays and no limits. The same name with LFE5 is the commercial part
  ice40-?lp640: is a part that nextpnr cannot place for. The next larger is the iCE40LP1K

# The limits on the clock that nextpnr does not apply, for the parts that match `parts`. Vendors' tools apply their own.
# Those that are worked out are rounded to the nearest MHz.
limits:
  ECP5 speed grade 6:
    parts: 'LFE5.*F-6.*'
    blocks:
      clock_tree: {mhz: 257, from: &ecp5-clock "Lattice FPGA-DS-02012-1.9, table 3.22"}
      multiplier:
        mhz: 176
        from:
          estimate: grade 8's 225 MHz, scaled by the multiplier's delays in prjtrellis-db, 3.066 ns over 3.927 ns
      block_ram: {mhz: 212, from: &ecp5-pulses the shortest clock pulse in prjtrellis-db}
      block_ram_read_before_write: {mhz: 155, from: *ecp5-pulses}
  ECP5 speed grade 7:
    parts: 'LFE5.*F-7.*'
    blocks:
      clock_tree: {mhz: 303, from: *ecp5-clock}
      multiplier:
        mhz: 197
        from:
          estimate: grade 8's 225 MHz, scaled by the multiplier's delays in prjtrellis-db, 3.066 ns over 3.497 ns
      block_ram: {mhz: 254, from: *ecp5-pulses}
      block_ram_read_before_write: {mhz: 194, from: *ecp5-pulses}
  # Also the 5G parts: prjtrellis-db has shorter delays for them, but the data sheet has one column for both.
  ECP5 speed grade 8:
    parts: 'LFE5.*F-8.*'
    blocks:
      clock_tree: {mhz: 370, from: *ecp5-clock}
      multiplier: {mhz: 225, from: &ecp5-blocks "Lattice FPGA-DS-02012-1.9, table 3.20"}
      block_ram: {mhz: 272, from: *ecp5-blocks}
      block_ram_read_before_write: {mhz: 214, from: *ecp5-blocks}
  iCE40 LP:
    parts: 'ICE40LP.*'
    blocks:
      clock_tree: {mhz: 275, from: "Lattice FPGA-DS-02029-3.5, table 4.25"}
      block_ram: {mhz: 240, from: "Lattice FPGA-DS-02029-3.5, table 4.19"}
  iCE40 HX:
    parts: 'ICE40HX.*'
    blocks:
      clock_tree: {mhz: 275, from: "Lattice FPGA-DS-02029-3.5, table 4.26"}
      block_ram: {mhz: 403, from: "Lattice FPGA-DS-02029-3.5, table 4.21"}
  # The data sheet has no figure for a multiplier with its pipeline registers.
  iCE40 UltraPlus:
    parts: 'ICE40UP.*'
    blocks:
      clock_tree: {mhz: 185, from: "Lattice FPGA-DS-02008-1.4, table 4.21"}
      unpipelined_multiplier: {mhz: 50, from: "Lattice FPGA-DS-02008-1.4, table 4.17"}
      block_ram: {mhz: 150, from: "Lattice FPGA-DS-02008-1.4, table 4.16"}
      single_port_ram: {mhz: 70, from: "Lattice FPGA-DS-02008-1.4, table 4.18"}

# A die has one capacity in every package and grade. Where `packages` is given, no other is taken.
dies:
  # nextpnr offers the whole 25k die for this part; we hold it to what Lattice sells.
  LFE5U-12F:
    capacity: {luts: 12096, ffs: 12096, dsps: 28, brams: 32}
    from: Lattice Diamond's reports
    packages: [CABGA381, CABGA256, CSFBGA285, TQFP144]
  LFE5U-25F:
    capacity: {luts: 24288, ffs: 24288, dsps: 28, brams: 56}
    from: &nextpnr nextpnr's utilisation report
    packages: [CABGA381, CABGA256, CSFBGA285, TQFP144]
  LFE5U-45F:
    capacity: {luts: 43848, ffs: 43848, dsps: 72, brams: 108}
    from: *nextpnr
    packages: [CABGA381, CABGA256, CABGA554, CSFBGA285, TQFP144]
  LFE5U-85F:
    capacity: {luts: 83640, ffs: 83640, dsps: 156, brams: 208}
    from: *nextpnr
    packages: [CABGA381, CABGA554, CABGA756, CSFBGA285]
  # Likewise, nextpnr offers the whole 8k die for the 4k parts, and the whole 5k die for the 3k.
  LP384: {capacity: {luts: 384, ffs: 384, dsps: 0, brams: 0}, from: *ice40-sheet}
  LP1K: {capacity: {luts: 1280, ffs: 1280, dsps: 0, brams: 16}, from: *ice40-sheet}
  LP4K: {capacity: {luts: 3520, ffs: 3520, dsps: 0, brams: 20}, from: *ice40-sheet, packages: [CM225, CM81, CM121]}
  LP8K: {capacity: {luts: 7680, ffs: 7680, dsps: 0, brams: 32}, from: *ice40-sheet}
  HX1K: {capacity: {luts: 1280, ffs: 1280, dsps: 0, brams: 16}, from: *ice40-sheet, packages: [TQ144, CB132, VQ100]}
  HX4K: {capacity: {luts: 3520, ffs: 3520, dsps: 0, brams: 20}, from: *ice40-sheet, packages: [TQ144, BG121, CB132]}
  HX8K:
    capacity: {luts: 7680, ffs: 7680, dsps: 0, brams: 32}
    from: *ice40-sheet
    packages: [CT256, BG121, CB132, CM225]
  UP3K: {capacity: {luts: 2800, ffs: 2800, dsps: 4, brams: 20}, from: *ultraplus-sheet, packages: [UWG30]}
  UP5K: {capacity: {luts: 5280, ffs: 5280, dsps: 8, brams: 30}, from: *ultraplus-sheet, packages: [SG48, UWG30]}

  xc3s500e: {capacity: {luts: 9312, ffs: 9312, dsps: 20, brams: 20}, from: *ise}
  xc3s1200e: {capacity: {luts: 17344, ffs: 17344, dsps: 28, brams: 28}, from: *ise}
  xc2vp30:
    capacity: {luts: 27392, ffs: 27392, dsps: 136, brams: 136}
    from: &counted
      estimate: counted from the die's rows and columns in Project Combine, by the rule that gives ISE's for xc2vp50
  xc2vp50: {capacity: {luts: 47232, ffs: 47232, dsps: 232, brams: 232}, from: *ise}
  xc2vp100: {capacity: {luts: 88192, ffs: 88192, dsps: 444, brams: 444}, from: *counted}
  xc2vp125:
    capacity: {luts: 111232, ffs: 111232, dsps: 556, brams: 556}
    from:
      estimate: counted from the rows and columns in Xilinx's HWICAP driver, less 4 processors and 24 transceivers
    note: >-
      xc2vp125 is missing from the lists of parts that Project Combine and Torc took from ISE, so expect ISE to refuse it.
      The largest Virtex-II Pro in them is xc2vp100, and the largest in speed grade 7 is xc2vp70.
  xc5vlx50: {capacity: {luts: 28800, ffs: 28800, dsps: 48, brams: 48}, from: *ds100}
  xc6slx75: {capacity: {luts: 46648, ffs: 93296, dsps: 132, brams: 172}, from: *ise}

  xc7a35t: {capacity: {luts: 20800, ffs: 41600, dsps: 90, brams: 50}, from: *ds180}
  xc7a50t: {capacity: {luts: 32600, ffs: 65200, dsps: 120, brams: 75}, from: *ds180}
  xc7a100t: {capacity: {luts: 63400, ffs: 126800, dsps: 240, brams: 135}, from: *ds180}
  xc7a200t: {capacity: {luts: 134600, ffs: 269200, dsps: 740, brams: 365}, from: *ds180}
  xc7k70t: {capacity: {luts: 41000, ffs: 82000, dsps: 240, brams: 135}, from: *ds180}
  xc7k160t: {capacity: {luts: 101400, ffs: 202800, dsps: 600, brams: 325}, from: *ds180}
  xc7k325t: {capacity: {luts: 203800, ffs: 407600, dsps: 840, brams: 445}, from: *ds180}
  xc7v585t: {capacity: {luts: 364200, ffs: 728400, dsps: 1260, brams: 795}, from: *ds180}
  xc7vx485t: {capacity: {luts: 303600, ffs: 607200, dsps: 2800, brams: 1030}, from: *ds180}
  xc7z010: {capacity: {luts: 17600, ffs: 35200, dsps: 80, brams: 60}, from: *ds190}
  xc7z020: {capacity: {luts: 53200, ffs: 106400, dsps: 220, brams: 140}, from: *ds190}
  xc7z045: {capacity: {luts: 218600, ffs: 437200, dsps: 900, brams: 545}, from: *ds190}
  xcku3p: {capacity: {luts: 162720, ffs: 325440, dsps: 1368, brams: 360}, from: *ds890}
  xczu7ev: {capacity: {luts: 230400, ffs: 460800, dsps: 1728, brams: 312}, from: *ds890}
  xcvu9p: {capacity: {luts: 1182240, ffs: 2364480, dsps: 6840, brams: 2160}, from: *ds890}
  # The whole die of an Alveo card or a Kria module. A card's shell takes part of it.
  xcu50: {capacity: {luts: 871680, ffs: 1743360, dsps: 5952, brams: 1344}, from: *vivado}
  xcu55c: {capacity: {luts: 1303680, ffs: 2607360, dsps: 9024, brams: 2016}, from: *vivado}
  xcu200:
    capacity: {luts: 1182240, ffs: 2364480, dsps: 6840, brams: 2160}
    from: {estimate: "that of the VU9P in Xilinx DS890 v3.12, taken to be the same die"}
  xcu250:
    capacity: {luts: 1728000, ffs: 3456000, dsps: 12288, brams: 2688}
    from: {estimate: "that of the VU13P in Xilinx DS890 v3.12, taken to be the same die"}
  xcu280:
    capacity: {luts: 1303680, ffs: 2607360, dsps: 9024, brams: 2016}
    from: {estimate: "that of the VU37P in Xilinx DS890 v3.12, taken to be the same die"}
  xck26:
    capacity: {luts: 117120, ffs: 234240, dsps: 1248, brams: 144}
    from: {estimate: "that of the ZU5EV in Xilinx DS890 v3.12, taken to be the same die"}

  # Where a report gives only the bits of memory, a block is 9,216 of them.
  EP4CE6: {capacity: {luts: 6272, ffs: 6272, dsps: 30, brams: 30}, from: *quartus}
  EP4CE10: {capacity: {luts: 10320, ffs: 10320, dsps: 46, brams: 46}, from: *quartus}
  EP4CE22: {capacity: {luts: 22320, ffs: 22320, dsps: 132, brams: 66}, from: *quartus}
  EP4CE115: {capacity: {luts: 114480, ffs: 114480, dsps: 532, brams: 432}, from: *quartus}
  10M08: {capacity: {luts: 8064, ffs: 8064, dsps: 48, brams: 42}, from: *quartus}
  10M50: {capacity: {luts: 49760, ffs: 49760, dsps: 288, brams: 182}, from: *quartus}
  # An ALM has two ALUTs and four registers.
  5CEBA4: {capacity: {luts: 36960, ffs: 73920, dsps: 66, brams: 308}, from: *quartus}
  5CSEMA5: {capacity: {luts: 64140, ffs: 128280, dsps: 87, brams: 397}, from: *quartus}
  5CSEBA6: {capacity: {luts: 83820, ffs: 167640, dsps: 112, brams: 553}, from: *quartus}
  10CX220: {capacity: {luts: 160660, ffs: 321320, dsps: 192, brams: 587}, from: *quartus}

# Each name stands for one part.
devices:
  ecp5-12k: LFE5U-12F-6BG381
  ecp5-25k: LFE5U-25F-6BG381
  ecp5-45k: LFE5U-45F-6BG381
  ecp5-85k: LFE5U-85F-6BG381
  ice40-hx1k: ICE40HX1K-TQ144
  ice40-hx4k: ICE40HX4K-TQ144
  ice40-lp4k: ICE40LP4K-CM225
  ice40-hx8k: ICE40HX8K-CT256
  ice40-up3k: ICE40UP3K-UWG30
  ice40-up5k: ICE40UP5K-SG48
  xc3s500e: xc3s500e-fg320-4
  xc3s1200e: xc3s1200e-fg320-4
  xc2vp30: xc2vp30-ff896-7
  xc2vp50: xc2vp50-ff1517-7
  xc2vp100: xc2vp100-ff1696-6
  xc2vp125: xc2vp125-ff1696-7
  xc5vlx50: xc5vlx50-ff1153-3
  xc6slx75: xc6slx75-csg484-3
  xc7a35t: xc7a35tcpg236-1
  xc7a35ti: xc7a35ticsg324-1L
  xc7a50t: xc7a50tcsg324-1
  xc7a100t: xc7a100tcsg324-1
  xc7a200t: xc7a200tsbg484-1
  xc7k70t: xc7k70tfbg676-1
  xc7k160t: xc7k160tffg676-2
  xc7k325t: xc7k325tffg900-2
  xc7v585t: xc7v585tffg1157-3
  xc7vx485t: xc7vx485tffg1761-2
  xc7z010: xc7z010clg400-1
  xc7z020: xc7z020clg484-1
  xc7z045: xc7z045ffg900-2
  xcku3p: xcku3p-ffva676-2-e
  xczu7ev: xczu7ev-ffvc1156-2-e
  xcvu9p: xcvu9p-flga2104-2L-e
  ep4ce6: EP4CE6E22C8
  ep4ce10: EP4CE10F17C8
  ep4ce22: EP4CE22F17C6
  ep4ce115: EP4CE115F29C7
  10m08: 10M08SAU169C8G
  10m50: 10M50DAF484C7G
  5ceba4: 5CEBA4F23C7
  5csema5: 5CSEMA5F31C6
  5cseba6: 5CSEBA6U23I7
  10cx220: 10CX220YF780E5G
