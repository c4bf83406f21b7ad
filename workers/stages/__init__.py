"""The runners of the stages that need no toolchain."""
