# What `make references` measures. A suite without a `sweep` is taken whole. Of the others, `sweep` has the points that
# route in minutes, some with fewer seeds than the suite asks for.
- suite: shootout
- suite: champions
- suite: widths
- suite: ecc
- suite: pqc
- suite: morales2015-open
  sweep:
    device: ecp5-85k
    n_bits: 256
    matrix:
      - {algorithm: iddmm, k: [2, 4, 8, 16], version: [1, 2, 3, 4]}
      - {algorithm: iddmm, k: 32, version: [2, 4]}
      - {algorithm: iddmm, k: 32, version: [1, 3], seeds: 1}
      - {algorithm: iddmm, k: 64, version: [2, 4], seeds: 1}
      - {algorithm: iddmm, n_bits: [128, 512, 1024, 2048], k: 16, version: 4}
      - {algorithm: iddmm, k: [8, 16], version: 4, params: {arch: 1}}
- suite: mcivor2004-open
  sweep:
    algorithm: [sos, cios, fios]
    device: ecp5-85k
    version: 4
    n_bits: 128
    k: [16, 32, 64]
    seeds: 1
- suite: skobic2014-open
  sweep:
    device: ecp5-85k
    k: [1, 2]
    seeds: 1
    matrix:
      - {algorithm: csa, n_bits: [32, 64, 128]}
      - {algorithm: rsa, n_bits: 32, params: {order: [l2r, r2l]}}
- suite: li2023-open
  sweep:
    device: ecp5-85k
    seeds: 1
    matrix:
      - {algorithm: interleaved, n_bits: [256, 512], k: 16, version: 4, params: {w: 24}}
      - {algorithm: chrp, n_bits: 256, k: 16, version: [2, 4], params: {w: 24}}
- suite: san2021-open
  sweep:
    algorithm: [llmonpro, redmonpro]
    device: ecp5-85k
    seeds: 1
    version: 4
    n_bits: [64, 128]
    k: 16
- suite: claims
  sweep:
    device: ecp5-85k
    matrix:
      - {algorithm: iddmm, n_bits: 256, k: 16, version: 4, params: {stages: 2}}
      - {algorithm: csa, n_bits: [32, 128], k: [1, 2], params: {merge: 1}}
      - {algorithm: rsa, n_bits: 32, k: [1, 2], params: {order: [l2r, r2l]}}
      - {algorithm: interleaved, n_bits: [128, 512], k: 18, version: 4, params: {w: 18}}
      - {algorithm: [sos, cios, fios], n_bits: 128, k: [16, 64], version: 4}
- suite: zk
  sweep:
    device: LFE5U-25F-8BG381
    seeds: 1
    matrix:
      - {algorithm: [barrett, montgomery, plantard, kred, solinas], modulus: [mersenne31, babybear, koalabear], version: [3, 4]}
      - {algorithm: [barrett, montgomery, solinas], modulus: goldilocks, version: 4}
      - {algorithm: swift, modulus: bn254, k: 22, version: 3, params: {multipliers: 1}}
      - {algorithm: swift, modulus: [bls12-377, bls12-381], k: 28, version: 3, params: {multipliers: 1}}
