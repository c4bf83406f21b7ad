"""All that a proof depends on. A fault anywhere else can lose a proof, but cannot make a false one."""
