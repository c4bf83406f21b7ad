"""For each parser: inputs that are right, and a function that spoils one and reads it as the service would."""

import bz2
import contextlib
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from functools import cache, partial

import yaml

from montbench.jobs.basics.documents import load_document
from montbench.jobs.designs import constraints
from montbench.jobs.designs.constraints.source import ConstraintError, Source
from montbench.jobs.designs.interface import FIELD, read_interface
from montbench.jobs.designs.top import Port, Top
from montbench.jobs.literature.published import read_published
from montbench.jobs.spec.sweep import expand_sweep
from montbench.jobs.suites import suites
from montbench.jobs.vendors.archives import unpack
from montbench.jobs.vendors.imports import read_import
from montbench.service.submissions.new_job import job_row
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.elaborate.adapter import write_adapter
from montbench.workers.toolchains import specimens

from ..data import ROOT
from ..vendor_reports import RUNS, files_of
from .mutations import flipped, spoilt_bytes, spoilt_document

_DATA = ROOT / "tests/data"
_EVERY_FIELD = b"""
name: every field
branch: main
commit: abc
fresh: true
auxiliary: false
priority: 5
budgets: {luts: 1000, fmax_mhz: {min: 100}}
labels: &labels {site: lab}
tools: {nextpnr: "0.11"}
matrix:
  - &first {algorithm: iddmm, n_bits: [64, 256], k: 16, version: 4, params: {arch: 2}, modulus: p256, board: virtual}
  - {<<: *first, device: xc7a35t, board: null, target_mhz: 200, seeds: 2, first_seed: 3, strategy: default}
  - {algorithm: swift, device: ep4ce22, search_runs: 2, area_by_module: true, labels: *labels}
  - design: {top: t, sources: ["**/*.v"], defines: [A=1], git: {url: x, ref: main, path: rtl}, clock: clk}
    params: {W: [8, "8'hff", true]}
"""
_CONSTRAINTS = {
    "a.sdc": b"""set p [expr {1000.0 / 125 * 2 ** 1 > 3 ? 8 : max(1, 2) % 3}]
set_time_format -unit ns -decimal_places 3
create_clock -name fast -period $p -waveform {0 4} [get_ports clk]
create_clock -name slow -period "50 MHz" -add [get_ports {slow}]
create_generated_clock -name g -source [get_ports clk] -divide_by 2 -duty_cycle 40 -phase 90 [get_ports slow]
create_generated_clock -name e -source [get_ports clk] -edges {1 3 5} [get_pins u/q]
set_clock_groups -asynchronous -group {fast} -group [get_clocks s*]
set_false_path -from [get_clocks fast] -to [all_outputs]
set_multicycle_path 2 -setup -from [get_cells a*] \\
    -to [get_cells b*] ;# two
set_input_delay -clock fast 1.5 [all_inputs]
""",
    "a.xdc": b"""create_clock -period 10.000 [get_ports -nocase CLK]
set_property -dict {PACKAGE_PIN W5 IOSTANDARD LVCMOS33} [get_ports clk]
set_max_delay 4 -datapath_only -from [get_clocks -of_objects [get_ports clk]]
if {[llength [get_ports slow]]} { foreach n {1 2} { create_clock -period ${n}0 slow } }
""",
    "a.qsf": b'set_location_assignment PIN_R8 -to clk\nset_global_assignment -name FMAX_REQUIREMENT "50 MHz"\n',
    "a.ucf": b"""NET "clk" LOC = "A1" | TNM_NET = "fast"; # pin
NET "slow" TNM_NET = slow;
TIMESPEC "TS_fast" = PERIOD "fast" 10 ns HIGH 40% INPUT_JITTER 1 ps;
TIMESPEC TS_slow = PERIOD slow TS_fast * 2 PHASE + 1.5 ns LOW 4 ns;
TIMESPEC TS_x = FROM "fast" TO "slow" TIG;
NET slow PERIOD = 25 MHz;
""",
    "a.lpf": b'BLOCK ASYNCPATHS;\nFREQUENCY PORT "clk" 25 MHZ;\nPERIOD NET "slow" 20 NS HIGH 8 NS;\n',
    "a.pcf": b"set_io -pullup yes clk 35 # pin\nset_frequency clk 12\n",
}


@cache
def _sweep_texts():
    own = [path.read_bytes() for path in sorted(_DATA.glob("*/*/*.yaml"))]
    return [_EVERY_FIELD] * 10 + own + [suites()[name].read_bytes() for name in ("quickstart", "nightly")]


@cache
def _sweeps():
    return [json.loads(json.dumps(load_document(text))) for text in _sweep_texts()]


@cache
def _multipliers():
    return [sweep["design"]["interface"] for sweep in _sweeps() if "interface" in sweep.get("design", ())]


@cache
def _report_sets():
    folders = [path for path in sorted((_DATA / "imports").iterdir()) if path.is_dir()]
    stored = [
        {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
        for folder in folders
    ]
    return [files_of(name) for name in RUNS] * 2 + stored


def sweeps(random):
    if random.random() < 0.4:
        text = spoilt_bytes(random, random.choice(_sweep_texts()))
    else:
        document = spoilt_document(random, random.choice(_sweeps()), _sweeps())
        text = (json.dumps if random.random() < 0.9 else yaml.safe_dump)(document).encode()
    plan = expand_sweep(load_document(text), most_points=200)
    plan.model_dump_json()
    job_row("id", random.choice(plan.jobs), plan, "fuzzer", {})


def interfaces(random):
    block = spoilt_document(random, random.choice(_multipliers()), _multipliers())
    if random.random() < 0.3:
        block = load_document(spoilt_bytes(random, json.dumps(block, indent=0).encode()))
    interface = read_interface(FIELD, block)
    names = {name for sweep in _sweeps() for name in sweep.get("params", ())} | {"W"}
    params = {name: random.choice((16, 16, 16, 16, 64, 0, "x", 2**4096)) for name in sorted(names)}
    contract = interface.contract(params)
    outputs = [interface.z, interface.done, interface.in_ready, interface.out_valid]
    inputs = [*interface.operands.values(), *interface.tie, interface.reset, interface.start, interface.in_valid]
    inputs += [interface.out_ready, interface.in_last, interface.in_address, "clk"]
    wide = {interface.z, *interface.operands.values()}
    ports = {
        signal.split()[-1].partition("[")[0]: (direction, random.choice((16, 16, 64)) if signal in wide else 1)
        for direction, signals in (("input", inputs), ("output", outputs))
        for signal in filter(None, signals)
    }
    known = [Port(name=name, direction=way, width=width) for name, (way, width) in ports.items() if _is_port(name)]
    with contextlib.suppress(StageError):
        write_adapter(interface, contract, params, Top(module="top", ports=tuple(known), clocks=("clk",)))


def _is_port(name):
    return name.isascii() and name.isidentifier()


def constraint_files(random):
    path = random.choice([*_CONSTRAINTS, "a.sdc", "a.sdc", "a.ucf"])
    content = spoilt_bytes(random, _CONSTRAINTS[path])
    # A listed repository's files are read without this screening.
    constraints.refusal(path, content)
    with contextlib.suppress(ConstraintError):
        constraints.read_timing([Source.of(path, content)], specimens.TOP).waveforms(random.choice((None, 5.0)))


def reports(random):
    files = dict(random.choice(_report_sets()))
    name = random.choice([name for name in files if not name.endswith(".v")])
    if name.endswith(".json") and random.random() < 0.7:
        manifest = json.loads(files[name])
        files[name] = json.dumps(spoilt_document(random, manifest, [manifest])).encode()
    else:
        files[name] = spoilt_bytes(random, files[name])
    for job in read_import(files)[0]:
        for run in job.runs:
            json.dumps(run.outcome.model_dump(), allow_nan=False)


@cache
def _packed(kind):
    files, buffer = files_of("vivado") | {"\u00e4/" * 80 + "long.log": b"x"}, io.BytesIO()
    if isinstance(kind, int):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, kind)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w", format=getattr(tarfile, kind)) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def _with_checksums(tape):
    """A spoilt header would be refused for its checksum alone."""
    blocks = [bytearray(tape[at : at + 512]) for at in range(0, len(tape), 512)]
    for block in (block for block in blocks if block[257:262] == b"ustar"):
        block[148:156] = b"%06o\0 " % (sum(block[:148]) + 256 + sum(block[156:]))
    return b"".join(blocks)


def archives(random):
    kind = random.choice((0, 8, 12, 14, "GNU_FORMAT", "PAX_FORMAT", "PAX_FORMAT"))
    content = _packed(kind)
    if isinstance(kind, str):
        tape = bytearray(content)
        header = random.choice([at for at in range(0, len(tape), 512) if tape[at + 257 : at + 262] == b"ustar"])
        at, new = random.choice([(156, random.choice("0125LKSxg")), (124, "7" * 11), (124, "-1"), (512, "9"), (0, "/")])
        tape[header + at : header + at + len(new)] = new.encode()
        compress = random.choice(
            (bytes, bytes, partial(gzip.compress, mtime=0), bz2.compress, lambda data: lzma.compress(data, preset=0))
        )
        content = compress(_with_checksums(flipped(random, tape) if random.random() < 0.5 else tape))
    if isinstance(kind, int) or random.random() < 0.3:
        content = random.choice((flipped, flipped, flipped, spoilt_bytes))(random, content)
    unpack(io.BytesIO(content))


def spreadsheets(random):
    lines = (ROOT / "jobs/literature/published.csv").read_bytes().splitlines(keepends=True)
    read_published(spoilt_bytes(random, b"".join([lines[0], *random.sample(lines[1:], 4)])))


PARSERS = {
    "sweeps": sweeps,
    "interfaces": interfaces,
    "constraints": constraint_files,
    "reports": reports,
    "archives": archives,
    "spreadsheets": spreadsheets,
}
