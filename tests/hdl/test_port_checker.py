"""The checker of the port list's handshakes passes a right exchange, and names each rule that is broken."""

import subprocess

import pytest

from montbench.hdl.sources import library

PORTS = ("in_valid", "in_ready", "in_sel", "in_data", "start", "ready", "done", "out_valid", "out_ready", "out_data")
WORD = {"in_valid": 1, "in_ready": 1}
START, DONE = {"start": 1, "ready": 1}, {"done": 1}
OFFER, READ = {"out_valid": 1, "out_data": 5}, {"out_valid": 1, "out_data": 5, "out_ready": 1}


def complaint(folder, clocks, **parameters):
    """What the checker prints for these values at its ports, after a reset. An operand has two words, a result one."""
    shape = {"OPERAND_WORDS": 2, "CONSTANT_WORDS": 0, "RESULT_WORDS": 1} | parameters
    steps = "".join(f"{''.join(f'{port} = {clock.get(port, 0)}; ' for port in PORTS)}tick;\n" for clock in clocks)
    (folder / "t.v").write_text(f"""{library()["mb_port_checker"]}
module t;
  reg clk = 0, rst = 1;
  reg [31:0] {", ".join(f"{port} = 0" for port in PORTS)};
  mb_port_checker #({", ".join(f".{name}({value})" for name, value in shape.items())})
    u (.clk_i(clk), .rst_i(rst), {", ".join(f".{port}_i({port})" for port in PORTS)});
  task tick; begin #1 clk = 1; #1 clk = 0; end endtask
  initial begin tick; rst = 0; {steps} end
endmodule""")
    subprocess.run(["iverilog", "-g2005", "-o", "t", "t.v"], cwd=folder, check=True, capture_output=True)
    return subprocess.check_output(["vvp", "-n", "t"], cwd=folder, text=True).partition("\n")[0].partition(": ")[2]


def test_a_right_exchange_passes(tmp_path):
    assert complaint(tmp_path, [{"in_valid": 1}, WORD, WORD, START, {}, DONE, OFFER, READ, {}]) == ""
    assert complaint(tmp_path, [START, DONE, OFFER | START, {}, DONE]) == "", "a start may drop a result"
    assert complaint(tmp_path, [START, START, DONE, DONE, READ, READ], OVERLAPS=1) == ""


@pytest.mark.parametrize(
    ("clocks", "rule"),
    [
        ([{"in_valid": 1}, WORD | {"in_data": 1}], "a word is held until it is taken"),
        ([{"in_valid": 1}, {}], "a word is held until it is taken"),
        ([WORD, WORD | {"in_sel": 1}], "an operand is written whole"),
        ([WORD | {"in_sel": 3}], "only a core with a constant is given one"),
        ([WORD, START], "a start comes only between operands"),
        ([START, START], "a start waits for the product before it"),
        ([START | DONE], "a start waits for the product before it"),
        ([DONE], "done ends a product that was started"),
        ([{"done": "1'bx"}], "done ends a product that was started"),
        ([START, OFFER], "a result word is offered only when one is due"),
        ([START, DONE, READ, OFFER], "a result word is offered only when one is due"),
        ([START, DONE, OFFER, READ | {"out_data": 6}], "a result word is held until it is taken"),
        ([START, DONE, OFFER, {}], "a result word is held until it is taken"),
    ],
)
def test_a_broken_rule_is_named(clocks, rule, tmp_path):
    assert complaint(tmp_path, clocks) == rule


def test_it_is_lint_clean(tmp_path):
    (tmp_path / "mb_port_checker.v").write_text(library()["mb_port_checker"])
    command = ["verilator", "--lint-only", "-Wall", "--default-language", "1364-2005", "mb_port_checker.v"]

    lint = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (lint.returncode, lint.stderr) == (0, "")
