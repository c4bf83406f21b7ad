"""The interfaces of the multipliers in `data/multipliers/protocols`."""

PLAIN = {"x": "a", "y": "b", "p": "m", "z": "z", "reset": "rst", "start": "start", "done": "done"}
BUS = {"holds": {"x": 0, "y": 2, "p": 4, "z": 6}, "start": {8: 1}, "done": {"address": 8, "mask": 2}}
AXI = {"holds": {"x": 0, "y": 8, "p": "0x10", "z": "0x18"}, "start": {"0x20": 1}, "done": {"address": 32, "mask": 2}}
MEMORY = {"address": "address", "read": "din", "write": "dout", "write_enable": "we"}
INTERFACES = {
    "strobed": {"reset": "rst", "done": "irq", "bus": {"kind": "plain", "holds": BUS["holds"], "start": {8: 1}}},
    "wishbone": {"reset": "wb_rst_i", "bus": {"kind": "wishbone"} | BUS},
    "axi": {"reset": "not aresetn", "bus": {"kind": "axi4-lite", "step": 4} | AXI},
    "master": {"reset": "rst", "start": "go", "done": "finished"}
    | {"memories": [MEMORY | {"holds": {"x": 0, "y": 2, "p": 4, "z": 0}}]},
    "shared": PLAIN
    | {"x": "bus", "y": "bus", "p": "bus", "serial": ["p", "x", "y"], "in_valid": "write"}
    | {"select": {"p": {"which": 1}, "x": {"which": 2}, "y": {"which": 3}}},
    "once": PLAIN | {"reset_each": 1},
    "gated": PLAIN,
    "gray": PLAIN,
}
GLUE = {"glue": {"top": "encoder", "sources": ["glue.v"]}}


def protocol_sweep(top, block=None, **changes):
    interface = {"n_bits": 16} | INTERFACES[top] | changes
    return {"design": {"top": top, "sources": ["protocols.v"], "interface": interface} | (block or {})}
