# Slice-equivalent weights scale Virtex-7's published 100 per DSP (25 x 18 bits) and 196 per block RAM (36 kbit) by
# multiplier bits, by RAM bits, and by 6.4 four-input LUTs per 7-series slice.
families:
  ecp5:
    vendor: Lattice
    toolchains: [nextpnr]
    slice_unit: slice
    w_dsp: 230
    w_bram: 314
    dsp_bits: [18, 18]
    # nextpnr times the 5G parts by other tables, at one speed grade, so they are not matched here.
    part_pattern: 'LFE5UM?-(?P<die>\d+)F-(?P<speed>[678])(?P<package>(?:BG|MG|TN)\d+)[CI]?'
    package_names: {BG256: CABGA256, BG381: CABGA381, BG554: CABGA554, BG756: CABGA756, MG285: CSFBGA285, TN144: TQFP144}
  ice40:
    vendor: Lattice
    toolchains: [nextpnr]
    slice_unit: logic cell
    w_dsp: 0
    w_bram: 139
    # The data sheet's limit for the HX global clock network, which nextpnr does not apply.
    max_mhz: 275
    part_pattern: 'ICE40(?P<die>HX\d+K)-(?P<package>[A-Z]{2}\d+)'

# `packages` starts with the default one.
devices:
  # nextpnr offers the whole 25k die for this part; we hold it to what Lattice sells.
  ecp5-12k:
    {family: ecp5, part: LFE5U-12F-6BG381C, die: "12", speed: 6, packages: [CABGA381, CABGA256, CSFBGA285, TQFP144],
     capacity: {luts: 12144, ffs: 12144, dsps: 28, brams: 32}}
  ecp5-25k:
    {family: ecp5, part: LFE5U-25F-6BG381C, die: "25", speed: 6, packages: [CABGA381, CABGA256, CSFBGA285, TQFP144],
     capacity: {luts: 24288, ffs: 24288, dsps: 28, brams: 56}}
  ecp5-45k:
    {family: ecp5, part: LFE5U-45F-6BG381C, die: "45", speed: 6,
     packages: [CABGA381, CABGA256, CABGA554, CSFBGA285, TQFP144],
     capacity: {luts: 43848, ffs: 43848, dsps: 72, brams: 108}}
  ecp5-85k:
    {family: ecp5, part: LFE5U-85F-6BG381C, die: "85", speed: 6, packages: [CABGA381, CABGA554, CABGA756, CSFBGA285],
     capacity: {luts: 83640, ffs: 83640, dsps: 156, brams: 208}}
  ice40-hx8k:
    {family: ice40, part: ICE40HX8K-CT256, die: HX8K, packages: [CT256, BG121, CB132, CM225],
     capacity: {luts: 7680, ffs: 7680, dsps: 0, brams: 32}}
