design:
  top: m
  sources: [m.v, model.v]
  interface: {modulus: "0xfff1", r_exponent: 0, x: a, y: b, z: z, latency: 2, interval: 1}
device: xc7a100t
toolchain: yosys
proof_budget_s: 0
