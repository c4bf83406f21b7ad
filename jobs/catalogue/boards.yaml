# A board's own file has the fields of one of these entries, and `name`. `docs/boards.md` describes them.
ice40-hx8k-breakout:
  device: ice40-hx8k
  clock: {pin: J3, mhz: 12}
  uart: {rx: B10, tx: B12, baud: 1000000, interface: 1}
  programmer: {board: ice40_generic, select: address}

# Its SPI lines are wired for the flash alone.
icebreaker:
  device: ice40-up5k
  clock: {pin: 35, mhz: 12, pll_pad: true}
  uart: {rx: 6, tx: 9, baud: 1000000, interface: 1}
  programmer: {board: ice40_generic, select: address, flash: true}

ulx3s: &ulx3s
  device: ecp5-85k
  clock: {pin: G2, mhz: 25}
  uart: {rx: M1, tx: L4, baud: 1000000}
  programmer: {board: ulx3s}
ulx3s-45f: {<<: *ulx3s, device: ecp5-45k}
ulx3s-25f: {<<: *ulx3s, device: ecp5-25k}
ulx3s-12f: {<<: *ulx3s, device: ecp5-12k}

arty-a7-35: &arty
  device: xc7a35ti
  clock: {pin: E3, mhz: 100}
  uart: {rx: A9, tx: D10, baud: 1000000, interface: 1}
  programmer: {board: arty_a7_35t}
arty-a7-100: {<<: *arty, device: xc7a100t, programmer: {board: arty_a7_100t}}

# The serial line is the RS-232 port.
de2-115:
  device: ep4ce115
  clock: {pin: Y2, mhz: 50}
  uart: {rx: G12, tx: G9}
  programmer: {cable: usb-blaster, select: none}

vcu118:
  device: xcvu9p
  clock: {pin: AY24, negative_pin: AY23, mhz: 125, standard: LVDS}
  uart: {rx: AW25, tx: BB21, standard: LVCMOS18, interface: 1}
  programmer: {board: vcu118}
