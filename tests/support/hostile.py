"""Small requests that would cost the service gigabytes or minutes, each with a part of the refusal that it must get."""

import bz2
import io
import json
import struct
import tarfile
import zipfile
import zlib
from functools import partial
from pathlib import Path

from montbench.jobs.basics.digests import content_digest

_MB = 2**20
_INTERFACE = {"n_bits": 16, "x": "a", "y": "b", "p": "m", "z": "z", "latency": 1}


def _design(params=None, **interface):
    design = {"top": "top", "sources": ["top.v"], "interface": _INTERFACE | interface}
    return json.dumps({"design": design, "params": params or {}}).encode()


def _aliases(field):
    levels = [f"&a{level} [{', '.join([f'*a{level - 1}' if level else 'x'] * 9)}]" for level in range(8)]
    return f"algorithm: iddmm\n{field}: [[{', '.join(levels)}]]\n".encode()


def _deflated_zeros(megabytes):
    """Blocks that stand alone can be repeated, so that nothing large is ever compressed."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(_MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes + packer.flush()


def _zip(name, method, packed, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, packed)
    content = bytearray(buffer.getvalue())
    for method_at in (8, content.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H", content, method_at, method)
        struct.pack_into("<I", content, method_at + 14, size)
    return bytes(content)


def _bzip2_zip(name, stated_size):
    # A block holds about 45 MB of zeros. One stream of several is what zipfile would unpack in one step.
    return _zip(name, zipfile.ZIP_BZIP2, bz2.compress(bytes(200 * _MB)), stated_size)


def _tar(kind, name, size):
    member = tarfile.TarInfo(name)
    member.type, member.size = kind, size
    return bz2.compress(member.tobuf(tarfile.GNU_FORMAT)) + bz2.compress(bytes(8 * _MB)) * (size // (8 * _MB) + 1)


def _many_entries():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a", "")
    head, mark, rest = buffer.getvalue().partition(b"PK\x01\x02")
    entry, end = mark + rest[:-22], bytearray(rest[-22:])
    struct.pack_into("<I", end, 12, len(entry) * 400_000)
    return head + entry * 400_000 + end


def _files_times_points():
    files = {f"rtl/m{index}.v": content_digest(b"") for index in range(2000)}
    design = {"top": "top", "sources": ["rtl/*.v"], "files": files}
    return json.dumps({"design": design, "params": {"A": list(range(1000))}}).encode()


def _wide_sheet():
    return b"source,n_bits," + b",".join(b"c%d" % index for index in range(20_000)) + b"\nus,256\n"


CASES = {
    "a negative tie": ("sweeps", partial(_design, tie={"en": -1}), "tie.en: -1 is not allowed"),
    "a vast width": ("sweeps", partial(_design, {"W": hex(2**4096)}, n_bits="W*W*W*W"), "n_bits: 'W*W*W*W' comes to"),
    "aliases in fresh": ("sweeps", partial(_aliases, "fresh"), "aliases stand for more than 1 MB"),
    "aliases in strategy": ("sweeps", partial(_aliases, "strategy"), "aliases stand for more than 1 MB"),
    "aliases in a schedule": ("schedules", partial(_aliases, "sweep"), "aliases stand for more than 1 MB"),
    "an alias of itself": ("sweeps", lambda: b"algorithm: iddmm\nk: &k [*k]", "the alias *k"),
    "200 kB of YAML": ("sweeps", lambda: b"k: [" + b"1," * 100_000 + b"]", "more than 50000 values"),
    "5,000 brackets": ("sweeps", lambda: b"k: " + b"[" * 5000, "nest"),
    "5,000 brackets of JSON": ("sweeps", lambda: b"[" * 5000, "nested too deeply"),
    "2,000 files at 1,000 points": ("sweeps", _files_times_points, "come to more than 32 MB"),
    "20,000 columns": ("published", _wide_sheet, "more than 200 columns"),
    "a bzip2 zip": ("imports", partial(_bzip2_zip, "vivado.log", 1200 * _MB), "come to more than 64 MB"),
    "a bzip2 zip that lies": ("imports", partial(_bzip2_zip, "a.bin", 10), "longer than its stated size"),
    "a zip of a long log": (
        "imports",
        lambda: _zip("vivado.log", zipfile.ZIP_DEFLATED, _deflated_zeros(1100), 1100 * _MB),
        "come to more than",
    ),
    "a zip of 400,000 files": ("imports", _many_entries, "more than 200000 files"),
    "a tar of a vast file": ("imports", partial(_tar, tarfile.REGTYPE, "a.bin", 4000 * _MB), "unpacks to more than"),
    "a tar with a vast name": ("imports", partial(_tar, tarfile.GNUTYPE_LONGNAME, "a", 1000 * _MB), "too long"),
}


def peak_mb(process_id, reset=False):
    """The most memory that a process has had since the last reset."""
    if reset:
        Path(f"/proc/{process_id}/clear_refs").write_text("5")
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
