# The primes of zero-knowledge proofs. It has one seed, since it already takes half an hour on two cores.
name: zk
device: LFE5U-25F-8BG381
seeds: 1
matrix:
  - algorithm: [barrett, montgomery, plantard, kred, solinas]
    modulus: [mersenne31, babybear, koalabear, goldilocks]
    version: [3, 4]
  # A pipeline for one of these does not fit the part.
  - {algorithm: swift, modulus: bn254, k: 22, version: 3, params: {multipliers: 1}}
  - {algorithm: swift, modulus: [bls12-377, bls12-381], k: 28, version: 3, params: {multipliers: 1}}
