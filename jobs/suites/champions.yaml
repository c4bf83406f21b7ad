# swift against the best setting found for each paper's core. It takes about an hour on two cores.
name: champions
device: LFE5U-85F-8BG381
seeds: 5
matrix:
  - {algorithm: swift, n_bits: 256, k: 22, version: 3, params: {multipliers: 1, port: [chunk, digit]}}
  - {algorithm: swift, n_bits: 256, k: 18, params: {multipliers: 4}}
  - {algorithm: swift, n_bits: 1024, k: 45, version: 3, params: {multipliers: 1}}
  - {algorithm: swift, n_bits: 1024, k: 53, params: {multipliers: 1}}
  - {algorithm: swift, n_bits: 4096, k: 71, params: {multipliers: 1}, proof_budget_s: 600}
  # With hard multipliers, and then with swift's in LUTs. `port: digit` is for `atp_io`.
  - {algorithm: iddmm, n_bits: 256, k: 18, params: {arch: 3, stages: 2, ram: lut, port: [chunk, digit]}}
  - {algorithm: iddmm, n_bits: 1024, k: 36, params: {arch: 3, stages: 6, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: 20, version: 3, params: {arch: 3, stages: 9, ram: lut}}
  - {algorithm: iddmm, n_bits: 256, k: 16, version: 3, params: {arch: 3, stages: 9, ram: lut, port: digit}}
  - {algorithm: iddmm, n_bits: 1024, k: 44, version: 3, params: {arch: 3, stages: 12, ram: lut}}
  - {algorithm: csa, n_bits: 256, k: 1, params: {retimed: true}}
  # The rest are slow to place or far behind, and have fewer seeds.
  - {algorithm: csa, n_bits: 1024, k: 1, params: {retimed: true}, seeds: 1}
  - {algorithm: llmonpro, n_bits: [256, 1024], k: 17, seeds: 1}
  - {algorithm: redmonpro, n_bits: 256, k: 18, seeds: 1}
  - {algorithm: imm, n_bits: 256, k: 18, version: 2, params: {tile: 18}, seeds: 1}
  - {algorithm: [interleaved, chrp], n_bits: [256, 1024], k: 18, params: {w: 18}, seeds: 1}
  - {algorithm: mwr2kmm, n_bits: 256, k: 18, params: {w: 36, ram: lut}, seeds: 2}
  - {algorithm: mwr2kmm, n_bits: 1024, k: 18, params: {w: 36, ram: lut}, seeds: 1}
  - {algorithm: mwr2mm, n_bits: 256, params: {w: 32, ram: lut}, seeds: 2}
  - {algorithm: mwr2mm, n_bits: 1024, params: {w: 70, ram: lut}, seeds: 1}
  - {algorithm: r2mm, n_bits: 256, seeds: 1}
  - {algorithm: cios, n_bits: 256, k: 18, params: {tile: 18, storage: lut}, seeds: 3}
  - {algorithm: cios, n_bits: 1024, k: 36, params: {tile: 18, storage: lut}, seeds: 3}
  - {algorithm: [sos, fios], n_bits: 256, k: 18, params: {tile: 18, storage: lut, ripple: word}, seeds: 3}
  - {algorithm: [sos, fios], n_bits: 1024, k: 36, params: {tile: 18, storage: lut, ripple: word}, seeds: 3}
