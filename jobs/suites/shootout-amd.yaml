# The shootout on an Artix-7 with Vivado. Its multipliers are signed, so digits have 17 bits and words 24.
name: shootout-amd
device: xc7a100t
n_bits: 256
matrix:
  - {algorithm: swift, k: 17, version: 4, params: {multipliers: 4, mapping: [fabric, dsp48]}}
  - {algorithm: iddmm, k: 17, version: 4}
  - {algorithm: iddmm, k: 17, version: 4, params: {stages: 2, ram: lut}}
  - {algorithm: [interleaved, chrp], k: 17, version: 4, params: {w: 24}}
  - {algorithm: [sos, cios, fios], k: 32, version: 4}
  - {algorithm: imm, k: 16, version: 2}
  - {algorithm: mwr2kmm, k: 17, version: 4, params: {w: 34, ram: lut}}
  - {algorithm: csa, k: [1, 2]}
  - {algorithm: [r2mm, mwr2mm], params: {ram: lut}}
  - {algorithm: rsa, k: 2, params: {order: [l2r, r2l], merge: 4}}
  - {algorithm: [llmonpro, redmonpro], k: 17, version: 4}
