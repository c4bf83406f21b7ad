# Settings of each paper's core, from which `champions` takes the best. Search them with `tune --each-core`.
name: rivals
device: LFE5U-85F-8BG381
seeds: 1
# The winners get their proofs in `champions`.
proof_budget_s: 0
matrix:
  - {algorithm: iddmm, n_bits: 256, k: 18, params: {arch: [2, 3], stages: 2, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: [16, 18], params: {arch: 3, stages: 2, ram: lut, port: digit}}
  - {algorithm: iddmm, n_bits: 256, k: 20, params: {arch: 3, stages: 3, ram: lut, port: [chunk, digit]}}
  - {algorithm: iddmm, n_bits: 256, k: [22, 24, 26], params: {arch: 3, stages: 5, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: 24, params: {arch: 3, stages: 5, ram: lut, port: digit}}
  - {algorithm: iddmm, n_bits: 1024, k: 18, params: {arch: 3, stages: 2, ram: lut}}
  - {algorithm: iddmm, n_bits: 1024, k: [22, 26, 36, 40], params: {arch: 3, stages: 6, ram: lut}}
  - {algorithm: iddmm, n_bits: 1024, k: 36, params: {arch: 3, stages: 5, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: [16, 18, 20], version: 3, params: {arch: 3, stages: 9, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: [16, 20], version: 3, params: {arch: 3, stages: 9, ram: lut, port: digit}}
  - {algorithm: iddmm, n_bits: 1024, k: [36, 44], version: 3, params: {arch: 3, stages: 12, ram: lut}}
  - {algorithm: cios, n_bits: [256, 1024], k: [18, 36], params: {tile: 18, storage: lut}}
  - {algorithm: [sos, fios], n_bits: [256, 1024], k: [18, 36], params: {tile: 18, storage: lut, ripple: word}}
  - {algorithm: mwr2kmm, n_bits: 256, k: 18, params: {w: [18, 36, 54, 72], ram: lut}}
  - {algorithm: mwr2mm, n_bits: 256, params: {w: [32, 64, 128], ram: lut}}
  - {algorithm: csa, n_bits: 256, k: [1, 2], params: {retimed: [false, true]}}
  - {algorithm: csa, n_bits: 1024, k: 1, params: {retimed: [false, true]}}
  # One setting each, chosen so that the digits fill the multipliers, or the words the LUT RAM.
  - {algorithm: llmonpro, n_bits: [256, 1024], k: 17}
  - {algorithm: redmonpro, n_bits: 256, k: 18}
  - {algorithm: imm, n_bits: 256, k: 18, version: 2, params: {tile: 18}}
  - {algorithm: [interleaved, chrp], n_bits: [256, 1024], k: 18, params: {w: 18}}
  - {algorithm: mwr2kmm, n_bits: 1024, k: 18, params: {w: 36, ram: lut}}
  - {algorithm: mwr2mm, n_bits: 1024, params: {w: 70, ram: lut}}
  - {algorithm: r2mm, n_bits: 256}
