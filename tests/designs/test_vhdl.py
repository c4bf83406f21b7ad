"""VHDL, and designs that mix it with Verilog, through the real GHDL."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

from montbench.workers.stages.elaborate import stage as elaboration
from support.designs import EXAMPLES, elaborated, output_of, refusal, simulated, write_files

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
UNISIM = "library unisim; use unisim.vcomponents.all;"
PORTS = "port (clk : in std_logic; q : out unsigned(31 downto 0));"
VHDL_BENCH = f"""{IEEE} use std.textio.all;
entity bench is end;
architecture sim of bench is
  signal clk : std_logic := '0';
  signal i : std_logic_vector(31 downto 0) := (others => '0');
  signal o : std_logic_vector(511 downto 0);
begin
  dut : entity work.operators port map (clk, i, o);
  process
    file inputs : text is "inputs.hex";
    variable row : line;
    variable word : std_logic_vector(31 downto 0);
  begin
    while not endfile(inputs) loop
      readline(inputs, row); hread(row, word); i <= word;
      wait for 1 ns; clk <= '1'; wait for 1 ns; clk <= '0'; wait for 1 ns;
      write(output, to_hstring(o) & LF);
    end loop;
    wait;
  end process;
end;"""


def entity(value, generics="", declarations="", context=""):
    return f"""{IEEE}{context}
entity top is {f"generic ({generics});" if generics else ""} {PORTS} end;
architecture rtl of top is {declarations} begin
  q <= {value} when rising_edge(clk);
end;"""


def test_the_circuit_does_what_ghdl_simulates(tmp_path):
    source = EXAMPLES / "operators/operators.vhd"
    words = [f"{word:08x}" for word in map(random.Random(1).getrandbits, [32] * 300)]
    write_files(tmp_path, {"bench.vhd": VHDL_BENCH, "inputs.hex": "\n".join(words) + "\n"})
    ghdl = Path(shutil.which("ghdl")).resolve()
    subprocess.run([ghdl, "-a", "--std=08", source, "bench.vhd"], cwd=tmp_path, check=True)
    command = [ghdl, "--elab-run", "--std=08", "bench", "--ieee-asserts=disable"]
    expected = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.lower().split()

    rtlil = elaborated(source.parent, top="operators", sources=[source.name])[1]
    steps = "".join(f'i = 32\'h{word}; #1 clk = 1; #1 clk = 0; #1 $display("%h", o);\n' for word in words)
    bench = f"""module bench; reg clk = 0; reg [31:0] i = 0; wire [511:0] o; mb_design dut (.clk(clk), .i(i), .o(o));
        initial begin {steps} end endmodule"""

    assert len(set(expected)) == len(words)
    assert simulated(rtlil, bench) == expected


def test_generics_take_numbers_truth_values_strings_and_vectors(tmp_path):
    generics = 'N : integer := 0; Twice : boolean := false; MODE : string := "none"; V : unsigned(39 downto 0)'
    declarations = """function value return integer is begin
        if twice and mode = "fast" then return 2 * n; end if; return 0; end;"""
    files = {"top.vhd": entity("unsigned(to_signed(value, 32)) + v(39 downto 8)", generics, declarations=declarations)}

    rtlil = elaborated(tmp_path, files, {"n": -21, "TWICE": True, "MODE": "fast", "V": 0xF0_0000_2A00})[1]

    assert output_of(rtlil) == 0xF000_0000


def test_a_memory_file_is_read_and_a_missing_one_is_an_error(tmp_path):
    declarations = """impure function first return unsigned is
        file words : text open read_mode is "rom.txt"; variable row : line; variable word : bit_vector(31 downto 0);
        begin readline(words, row); read(row, word); return unsigned(to_stdlogicvector(word)); end;
        constant WORD : unsigned(31 downto 0) := first;"""
    files = {"rtl/top.vhd": entity("WORD", declarations=declarations, context="use std.textio.all;")}

    assert "rom.txt" in refusal(tmp_path, files)
    assert output_of(elaborated(tmp_path, files | {"rtl/rom.txt": f"{0xCAFE:032b}\n"})[1]) == 0xCAFE


def test_sources_may_come_in_any_order_and_name_their_own_libraries(tmp_path):
    context = "library cells, maths; use cells.one.all; use maths.two.all;"
    files = {
        "a_top.vhd": entity("to_unsigned(A + B, 32)", context=context),
        "one.vhd": "use work.base.all; package one is constant A : natural := BASE_VALUE + 1; end;",
        "two.vhd": "package two is constant B : natural := 20; end;",
        "z_base.vhd": "package base is constant BASE_VALUE : natural := 300; end;",
    }

    assert output_of(elaborated(tmp_path, files)[1]) == 321


def test_vhdl_93_with_the_synopsys_packages_is_read(tmp_path):
    text = """library ieee; use ieee.std_logic_1164.all; use ieee.std_logic_unsigned.all;
    entity Top is port (Clk : in std_logic; q : out std_logic_vector(31 downto 0)); end Top;
    architecture rtl of Top is signal default : std_logic_vector(31 downto 0) := (others => '0'); begin
      process (Clk) begin if Clk'event and Clk = '1' then default <= default + 1; end if; end process;
      q <= default;
    end rtl;"""

    assert elaborated(tmp_path, {"top.vhd": text}, clock="clk")[0].top.clocks == ("Clk",)


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_verilog_instantiates_vhdl_which_instantiates_verilog(tmp_path, suffix):
    middle = f"""{IEEE} entity Middle is generic (N : integer := 0; M : integer := 2); {PORTS} end;
    architecture rtl of middle is component leaf is generic (value : integer); {PORTS} end component;
    begin u : leaf generic map (value => m * n) port map (clk, q); end;"""
    files = {
        f"top.{suffix}": """module top (input clk, output [31:0] q); wire [31:0] a, b;
            Middle #(.N(500)) one (.clk(clk), .q(a)); Middle #(-8) two (clk, b); assign q = a + b; endmodule""",
        "middle.vhd": middle,
        "leaf.v": """module Leaf #(parameter VALUE = 0) (input CLK, output reg [31:0] q);
            always @(posedge CLK) q <= VALUE / 2; endmodule""",
    }

    assert output_of(elaborated(tmp_path, files)[1]) == 492


def test_errors_name_their_place_and_what_exists(tmp_path):
    good = entity("to_unsigned(n, 32)", "N : natural := 1")
    incomplete = good.replace("q <= ", "u : entity work.gone; q <= ")

    assert refusal(tmp_path, {"rtl/top.vhd": good.replace("q <=", "q <= <=")}).startswith("rtl/top.vhd:5: ")
    assert "The parameters are: N" in refusal(tmp_path, {"top.vhd": good}, params={"M": 2})
    assert "The sources have: top" in refusal(tmp_path, {"top.vhd": incomplete})


def test_a_vendors_library_of_which_nothing_is_used_is_left_out(tmp_path):
    figures, rtlil = elaborated(tmp_path, {"top.vhd": entity("to_unsigned(7, 32)", context=UNISIM)})

    assert output_of(rtlil) == 7
    assert any("the library unisim" in caveat.message for caveat in figures.caveats)


def test_a_vendors_library_is_left_to_its_tool(tmp_path):
    text = entity("to_unsigned(1, 32)", context=UNISIM)
    files = {"top.vhd": text.replace("  q <=", "  u : BUFG port map (I => clk, O => open);\n  q <=")}

    top = elaborated(tmp_path, files, for_vendor=True)[0].top

    assert (top.clocks, [port.width for port in top.ports]) == (("clk",), [1, 32])
    assert "unisim" in refusal(tmp_path, files)


def test_a_worker_offers_ghdl_only_if_it_has_it(tmp_path, monkeypatch):
    assert "ghdl" in elaboration.FrontEnd().identities()[0].tools
    monkeypatch.setenv("PATH", str(tmp_path))
    assert list(elaboration.FrontEnd().identities()[0].tools) == ["yosys"]
