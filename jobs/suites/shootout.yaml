# Every architecture at 256 bits on one part, each at a good setting of its own.
name: shootout
device: ecp5-85k
n_bits: 256
matrix:
  - {algorithm: swift, k: 22, version: 3, params: {multipliers: 1}}
  - {algorithm: swift, k: 18, version: 4, params: {multipliers: 4}}
  - {algorithm: iddmm, k: 16, version: 4}
  - {algorithm: iddmm, k: 18, version: 4, params: {stages: 2, ram: lut}}
  - {algorithm: [interleaved, chrp], k: 18, version: 4, params: {w: 18}}
  - {algorithm: [sos, cios, fios], k: 32, version: 4}
  - {algorithm: imm, k: 16, version: 2}
  - {algorithm: mwr2kmm, k: 18, version: 4, params: {w: 36, ram: lut}}
  - {algorithm: csa, k: [1, 2]}
  - {algorithm: [r2mm, mwr2mm], params: {ram: lut}}
  - {algorithm: rsa, k: 2, params: {order: [l2r, r2l], merge: 4}}
  # Folded, since the one-cycle form needs more DSPs than any ECP5 has. With more rows, routing takes far longer.
  - {algorithm: [llmonpro, redmonpro], k: 17, version: 4, seeds: 1}
