# IDDMM at 256 bits in its four versions: eight jobs that take a few minutes.
name: quickstart
algorithm: iddmm
device: ecp5-85k
n_bits: 256
k: [8, 16]
version: [1, 2, 3, 4]
