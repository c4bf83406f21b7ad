# The primes of elliptic curves: swift built for each, beside swift with its modulus at run time.
name: ecc
device: LFE5U-85F-8BG381
matrix:
  - {algorithm: swiftfix, modulus: [p256, "25519", secp256k1]}
  - {algorithm: swift, n_bits: 256}
  - {algorithm: swift, n_bits: 256, k: 22, version: 3, params: {multipliers: 1}}
