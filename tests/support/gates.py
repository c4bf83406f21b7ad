"""Simulates the AND gates that Yosys makes of a circuit, for many operands at once, with no code of the prover."""

import ctypes
import subprocess
from collections import defaultdict
from functools import cache
from tempfile import mkdtemp

import numpy as np

# Undefined bits and first values become arbitrary ones, with which a proved circuit must be right too.
LOWERING = (
    "memory_map",
    "techmap",
    "setundef -undriven -random 5",
    "setundef {first_values} -init",
    "aigmap",
    "opt_clean -purge",
    "write_aiger -ascii -map gates.map gates.aag",
)
_SOURCE = """
#include <cstdint>
extern "C" void settle(uint64_t *values, long words, const long *gates, long count) {
  for (const long *gate = gates; gate < gates + 3 * count; gate += 3) {
    uint64_t *__restrict y = values + gate[0] / 2 * words;
    const uint64_t *a = values + gate[1] / 2 * words, *b = values + gate[2] / 2 * words;
    for (long i = 0; i < words; i++) y[i] = (a[i] ^ -(gate[1] & 1)) & (b[i] ^ -(gate[2] & 1));
  }
}
"""


@cache
def _settle():
    library = f"{mkdtemp(prefix='gates-')}/gates.so"
    command = ["c++", "-O3", "-march=native", "-shared", "-fPIC", "-x", "c++", "-", "-o", library]
    subprocess.run(command, input=_SOURCE, text=True, check=True)
    function = ctypes.CDLL(library).settle
    function.argtypes = [ctypes.c_void_p, ctypes.c_long, ctypes.c_void_p, ctypes.c_long]
    return function


class Gates:
    def __init__(self, folder):
        header, *lines = (folder / "gates.aag").read_text().splitlines()
        self._size, *counts = map(int, header.split()[1:6])
        rows = iter([int(word) for word in line.split()] for line in lines)
        inputs, latches, outputs, gates = ([next(rows) for _ in range(count)] for count in counts)
        self._gates = np.array(gates, dtype=np.int64)
        self._latches = np.array([[*row, 0][:3] for row in latches], dtype=np.int64).reshape(-1, 3)
        self._inputs, self._outputs = defaultdict(list), {}
        for kind, index, place, name in map(str.split, (folder / "gates.map").read_text().splitlines()):
            if kind == "input":
                self._inputs[name].append(inputs[int(index)][0] // 2)
            elif kind == "output":
                # The map leaves out bits that are constant.
                self._outputs[name] = np.array(outputs[int(index) - int(place) :])[:, 0]

    def power_up(self, lanes):
        self._lanes = lanes
        self._values = np.zeros((self._size + 1, -(-lanes // 64)), dtype=np.uint64)
        self._values[self._latches[:, 0] // 2] = _masks(self._latches[:, 2] == 1)

    def set(self, **inputs):
        """Each is one number for all lanes, or an array with one for each."""
        for name, value in inputs.items():
            rows = self._inputs[name]
            if isinstance(value, int):
                self._values[rows] = _masks(value >> np.arange(len(rows)) & 1)
            else:
                bits = np.resize(value, 64 * self._values.shape[1]) >> np.arange(len(rows))[:, None] & 1
                self._values[rows] = np.packbits(bits.astype(np.uint8), axis=1, bitorder="little").view(np.uint64)

    def settle(self):
        _settle()(self._values.ctypes.data, self._values.shape[1], self._gates.ctypes.data, len(self._gates))

    def get(self, name, width=1, low=0):
        rows = self._read(self._outputs[name][low : low + width])
        bits = np.unpackbits(rows.view(np.uint8), axis=1, count=self._lanes, bitorder="little").astype(np.int64)
        return (bits << np.arange(len(rows))[:, None]).sum(axis=0)

    def rising_edge(self):
        self._values[self._latches[:, 0] // 2] = self._read(self._latches[:, 1])

    def _read(self, literals):
        return self._values[literals // 2] ^ _masks(literals & 1)


def _masks(bits):
    return (-bits.astype(np.int64)).view(np.uint64)[:, None]
