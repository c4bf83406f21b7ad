# The fields are those of `Capabilities` in toolchains.py. The drivers are under workers/toolchains/.
nextpnr: {flow: place, strategies: [default, area, speed], bitstreams: bitstream, estimator: yosys}
yosys: {flow: estimate}
vivado: {flow: implement, strategies: [default, area, speed], bitstreams: vivado, last_seed: 100, seed_step_ps: 1}
quartus: {flow: implement, strategies: [default, area, speed], bitstreams: quartus}
# Its seeds are its cost tables.
ise: {flow: implement, strategies: [default, area, speed], last_seed: 100}
