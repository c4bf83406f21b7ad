# Two good cores at each usual width on the default part, so that a design of any of those widths has rivals.
name: widths
device: ecp5-85k
seeds: 1
matrix:
  - {algorithm: swift, n_bits: [32, 64], k: 16, version: 3, params: {multipliers: 1}}
  - {algorithm: swift, n_bits: [128, 384, 512], k: 22, version: 3, params: {multipliers: 1}}
  - {algorithm: swift, n_bits: [1024, 2048], k: 45, version: 3, params: {multipliers: 1}}
  - {algorithm: iddmm, n_bits: [128, 384, 512, 1024, 2048], k: 18, params: {arch: 3, stages: 2, ram: lut}}
