"""The worker's file, finding its boards on USB, and the command lines for openFPGALoader."""

import subprocess

import pytest
from serial.tools.list_ports_common import ListPortInfo

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.catalogue.boards import boards, virtual_board
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.spec.sweep import expand_job
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.board import bench, survey, usb
from montbench.workers.stages.board.attached import Attached, Plugged, read_attached
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.board.physical import loader_arguments
from support.boards import BREAKOUT, board_format
from support.servers import program

OWN = """
name: Our-Board
device: LFE5U-25F-6BG256C
clock: {pin: p6, mhz: 25}
uart: {rx: R7, tx: T6}
programmer: {cable: ft2232}
"""


def read(folder, text, own=OWN):
    (folder / "own.yaml").write_text(own)
    (folder / "boards.yaml").write_text(text)
    return read_attached(folder / "boards.yaml")


@pytest.fixture
def plug(tmp_path, monkeypatch):
    """Adds a USB serial port, as pyserial describes one on Linux."""
    ports = []
    monkeypatch.setattr(usb.list_ports, "comports", lambda: ports)

    def add(device, serial, location, address=7):
        port = ListPortInfo(str(tmp_path / device), skip_link_detection=True)
        port.vid, port.serial_number, port.location, port.product = 0x0403, serial, location, "Dual RS232-HS"
        port.usb_device_path = tmp_path / f"usb-{address}"
        port.usb_device_path.mkdir(exist_ok=True)
        for path, text in {device: "", f"usb-{address}/busnum": "3\n", f"usb-{address}/devnum": f"{address}\n"}.items():
            (tmp_path / path).write_text(text)
        ports.append(port)
        return port.device

    return add


def test_the_catalogue_has_the_boards_on_their_parts():
    parts = {name: find_device(board.device).part for name, board in boards().items()}

    assert parts.items() >= {
        ("ice40-hx8k-breakout", "ICE40HX8K-CT256"),
        ("icebreaker", "ICE40UP5K-SG48"),
        ("ulx3s", "LFE5U-85F-6BG381"),
        ("arty-a7-35", "xc7a35ticsg324-1L"),
        ("arty-a7-100", "xc7a100tcsg324-1"),
        ("de2-115", "EP4CE115F29C7"),
        ("vcu118", "xcvu9p-flga2104-2L-e"),
    }
    assert expand_job({"algorithm": "iddmm", "board": "Arty-A7-35"}).jobs[0].toolchain == "vivado"


def test_a_virtual_board_stands_for_one_of_the_catalogue():
    assert virtual_board(find_device("ice40-hx8k")) == boards()[BREAKOUT]
    assert virtual_board(find_device("LFE5U-45F-8BG381C")).device == find_device("LFE5U-45F-8BG381C").name
    with pytest.raises(InvalidInputError, match=r"not available for xc7a100t\. Allowed: the devices ice40-hx8k"):
        expand_job({"algorithm": "iddmm", "device": "xc7a100t", "board": "virtual"})


def test_a_workers_file_lists_boards_of_the_catalogue_and_its_own(tmp_path):
    attached = read(
        tmp_path,
        """
        boards:
          - {board: ULX3S, serial: 00123}
          - {board: own.yaml, port: /dev/serial/by-path/pci-0:1.1-port0}
          - {board: de2-115, uart-serial: A1, id: left}
        virtual: 0
        chain_seconds: 5
        """,
    )

    assert [(board.id, board.kind.name) for board in attached.physical] == [
        ("00123", "ulx3s"),
        ("pci-0-1.1-port0", "our-board"),
        ("left", "de2-115"),
    ]
    assert (attached.physical[1].kind.clock.pin, attached.virtual, attached.chain_seconds) == ("P6", 0, 5)
    assert [board.id for board in Bench(tmp_path / "boards.yaml").boards] == [board.id for board in attached.physical]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("boards: [{board: ulx3, serial: A}]", r"boards\.yaml: boards\[0\]\.board: 'ulx3' .* Did you mean 'ulx3s'"),
        ("boards: [{board: ulx3s}]", "needs `board`, which is its kind, and its USB `serial`"),
        ("boards: [{board: ulx3s, serail: A}]", "Did you mean 'serial'"),
        ("boards: [{board: ulx3s, serial: --write-flash}]", r"boards\[0\]\.serial: .* is not allowed"),
        ("boards: [{board: ulx3s, serial: A}, {board: vcu118, serial: A}]", "is given for two boards"),
        ("boards: [{board: ulx3s, serial: virtual-1}]", "is the name of a virtual board"),
        ("boards: [{board: gone.yaml, serial: A}]", r"gone\.yaml' cannot be read"),
        ("boards: {board: ulx3s, serial: A}", "is not a list"),
        ("virtual: -1", "virtual: -1 is not allowed"),
    ],
)
def test_a_mistake_in_the_workers_file_is_named(tmp_path, text, said):
    with pytest.raises(InvalidInputError, match=said):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("p6", "'P6} [exit]'", r"own\.yaml: clock\.pin: .* is not allowed"),
        ("mhz: 25", "mhz: 25, standard: 'X; exit'", r"clock\.standard: .* is not allowed"),
        (", mhz: 25", "", r"clock\.mhz: this field is required"),
        ("mhz: 25", "mhz: 25000000", "a number from 1 to 800"),
        ("mhz: 25", "mhz: 25, negative_pin: P7", "needs a `standard`, and a part that Vivado or Quartus"),
        ("T6", "R7", "is the pin of two signals"),
        ("cable: ft2232", "flash: true", "this field or `cable` is required"),
        ("Our-Board", "ulx3s", "is taken by a board of the catalogue"),
        ("Our-Board", "any", "means something else in a job"),
        ("LFE5U-25F-6BG256C", "xc3s500e", "montbench makes no bitstream"),
    ],
)
def test_a_mistake_in_a_boards_own_file_is_named(tmp_path, old, new, said):
    with pytest.raises(InvalidInputError, match=said):
        read(tmp_path, "boards: [{board: own.yaml, serial: A}]", OWN.replace(old, new))


def test_a_worker_offers_virtual_boards_unless_it_has_no_compiler(tmp_path, monkeypatch):
    assert (Bench().boards[0].id, [identity.toolchain for identity in Bench().identities()]) == ("virtual-1", ["board"])

    def impossible():
        raise StageError("infrastructure", "No compiler.")

    monkeypatch.setattr(bench, "check_possible", impossible)
    assert (Bench().boards, Bench().identities()) == ([], [])
    read(tmp_path, "virtual: 2")
    with pytest.raises(StageError, match="No compiler"):
        Bench(tmp_path / "boards.yaml")


def test_the_serial_line_is_found_by_serial_number_and_interface(plug):
    board = Plugged("A", boards()["arty-a7-35"], serial="A")
    plug("ttyUSB0", "B", "1-1:1.1")
    plug("ttyUSB1", "A", "1-2:1.0")
    assert usb.find_port(board) is None

    line = plug("ttyUSB10", "A", "1-2:1.1")

    assert usb.find_port(board) == line


def test_two_ice40_boards_are_told_apart_by_their_address_since_the_loader_ignores_their_serial_numbers(plug):
    plug("ttyUSB1", "A", "1-1:1.1", address=11)
    unnumbered = plug("ttyUSB3", None, "1-2:1.1", address=12)
    kind = boards()[BREAKOUT]

    lines = [
        loader_arguments(board, "b.bin") for board in (Plugged("A", kind, "A"), Plugged("B", kind, port=unnumbered))
    ]

    assert [line[2:] for line in lines] == [["--busdev-num", f"3:{n}", "--write-sram", "b.bin"] for n in (11, 12)]


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("name", list(boards()))
def test_the_real_loader_accepts_our_command_line_up_to_finding_no_cable(name, numbered, plug, tmp_path):
    """A serial number and an address that no cable has, so that one which is plugged in here is left alone."""
    kind = boards()[name]
    port = plug("ttyUSB0", "MONTBENCH-NONE", "1-1:1.1", address=250)
    board = Plugged("A", kind, serial="MONTBENCH-NONE") if numbered else Plugged("A", kind, port=port)
    # The file does not exist either.
    arguments = loader_arguments(board, board_format(find_device(kind.device)).bitstream)

    run = subprocess.run(
        [program("openFPGALoader"), *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    assert (run.returncode, "unable to open ftdi device" in run.stderr) == (1, True), run.stdout + run.stderr
    assert ("--write-flash" in arguments) == (name == "icebreaker")


def test_the_doctor_says_what_is_there_and_how_to_get_the_rest(tmp_path, plug, monkeypatch):
    def rows(file=None):
        return {row["item"]: (row["status"], row["detail"]) for row in survey.doctor_rows(file)}

    assert [status for status, _ in rows().values()] == ["ok", "ok", "ok", "optional"]

    line = plug("ttyUSB0", "A", "1-1:1.0")
    read(tmp_path, "boards: [{board: ulx3s, serial: A}, {board: ulx3s, serial: B}]")
    monkeypatch.setenv("PATH", str(tmp_path))
    found = rows(tmp_path / "boards.yaml")
    assert (found["board A"], found["board B"][0]) == (("ok", f"ulx3s on {line}"), "missing")
    assert found["IceStorm"][0] == "optional"
    assert (found["openFPGALoader"][0], "Install the package" in found["openFPGALoader"][1]) == ("missing", True)
    assert rows(tmp_path / "absent.yaml")["boards"][0] == "missing"


def test_what_is_plugged_in_and_not_listed_is_offered_once_as_a_line_for_the_file(plug):
    for number, serial in enumerate(("A", "A", "B", "B")):
        plug(f"ttyUSB{number}", serial, f"1-{number // 2}:1.{number % 2}")

    lines = survey.unlisted(Attached((Plugged("A", boards()["icebreaker"], "A"),)))

    assert lines == ['- {board: KIND, serial: "B"}  # Dual RS232-HS']
