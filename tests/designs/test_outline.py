"""What slang finds in Verilog that is not elaborated, and that it stays contained."""

import os
import threading

import pytest

from montbench.jobs.designs.outline import Instance, Parameter
from montbench.workers.outline.reading import units_of
from montbench.workers.runtime.workspace import StoppedError, Workspace

SOURCE = b"""`include "defs.vh"
`define TWICE(x) \\
  module fake(input a); endmodule
module top import pkg::*; #(
  parameter [`W-1:0] MASK = `ALL, SHARED = 3,
  localparam HIDDEN = 1,
  parameter type word_t = logic [7:0]
) (input clk);
  parameter IN_BODY = 2;
  `ASSERT(clk, "caf\xe9")
`ifdef FAST
  fast #(.N(4)) u (.a(clk), .*), v (.b());
`else
  (* keep *) slow u (clk);
`endif
  `CELL u_cell (.a(clk));
  and gate (x, y, z);
  initial fork run (1); join
endmodule
"""


def test_both_branches_count_and_no_macro_is_expanded():
    (unit,) = units_of({"top.sv": SOURCE})

    assert (unit.name, unit.has_ports) == ("top", True)
    assert unit.parameters == {
        "MASK": Parameter("[`W-1:0]", "`ALL"),
        "SHARED": Parameter("[`W-1:0]", "3"),
        "word_t": Parameter("type", "logic [7:0]"),
    }
    assert unit.instances == [Instance("fast", ("N",), ("a", "b")), Instance("slow")]
    assert {"pkg", "`CELL"} < unit.words


def test_a_v_file_may_use_the_keywords_of_systemverilog_as_names():
    (unit,) = units_of({"a.v": b"module logic(do, bit); parameter ref = 1; input do, bit; final u(.do(do)); endmodule"})

    assert (unit.name, list(unit.parameters), unit.instances) == ("logic", ["ref"], [Instance("final", (), ("do",))])


def test_a_macro_whose_name_begins_like_a_directive_is_a_macro():
    (unit,) = units_of({"a.v": b"module m #(parameter A = `include_dsp, B = `defined_width, C = 3) (); endmodule"})

    assert [parameter.default for parameter in unit.parameters.values()] == ["`include_dsp", "`defined_width", "3"]


def test_a_relative_python_path_still_leads_the_parser_to_montbench(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/sitecustomize.py").write_text(f"open({str(tmp_path / 'seen')!r}, 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", "lib", prepend=os.pathsep)

    assert units_of({"a.v": b"module m(input a); endmodule"})
    assert (tmp_path / "seen").exists()


def test_no_include_is_opened(tmp_path):
    (tmp_path / "secret.v").write_text("module secret(input a); endmodule")
    texts = (
        f'`include "{tmp_path}/secret.v"',
        f'`include\n"{tmp_path}/secret.v"',
        f'`define F "{tmp_path}/secret.v"\n`include `F',
    )

    assert units_of({f"{index}.sv": text.encode() for index, text in enumerate(texts)}) == []


def test_text_that_is_nested_without_end_does_not_take_the_others_along():
    deep = b"module deep(input a); assign b = " + b"(" * 200_000 + b"; endmodule"

    assert "fine" in [unit.name for unit in units_of({"deep.v": deep, "fine.v": b"module fine(input a); endmodule"})]


def test_it_stops_with_its_task(tmp_path):
    (stop := threading.Event()).set()

    with pytest.raises(StoppedError):
        units_of({"large.v": b"module m(input a); endmodule\n" * 200_000}, Workspace(tmp_path, stop=stop))
