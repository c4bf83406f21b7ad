"""What a job can name: families, devices, boards, toolchains and moduli."""
