"""Workers: the run loop, simulation and the toolchains. They reach the service only over HTTP."""
