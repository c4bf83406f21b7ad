# SOS, CIOS and FIOS at the six sizes of McIvor, McLoone and McCanny, with hard multipliers.
name: mcivor2004
algorithm: [sos, cios, fios]
device: ecp5-85k
version: 4
matrix:
  - {n_bits: 128, k: [16, 32, 64]}
  - {n_bits: 256, k: [32, 64, 128]}
