import pytest

from montbench.jobs.api.tables import csv_text
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.catalogue.moduli import NAMED_MODULI
from montbench.jobs.literature.published import COLUMNS, Published, read_published, shipped
from montbench.jobs.literature.references import references

PLAIN = "source,n_bits,luts,slices,slices_estimated,latency_us,atp,note\nMüller,256,9210,2631,true,0.12,3.291,a; b\n"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").replace("ü", "u\u0308").encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        b"sep=,\n" + PLAIN.encode("cp1252") + b",,,\n\n",
        'T1;;\n;;\nSource;N;LUT;Slices;Latency (µs);ATP;Notes;\nMüller;256;9.210;2631*;0,12;3,291;"a; b";\n'.encode(),
        'source,n_bits,luts,slices,latency_us,atp,note\nMüller,256,9 210,2631 *,"0,12","3,291",a; b\n'.encode(),
        'source,n_bits,luts,slices,latency_us,atp,note,dsps\nMüller,256.0,"9,210",2631*,1.2E-1,3.291,a; b,-\n'.encode(),
    ],
)
def test_rows_are_read_alike_however_they_were_saved(data):
    assert read_published(data) == read_published(PLAIN.encode())


@pytest.mark.parametrize(
    "text",
    [
        "Work,Width (bits),Part,LUTs,fmax (MHz),Latency (µs),Mb/s,ATP,year\nx,256,ECP5,900,250,0.12,1500,0.3,2024",
        "source,n_bits,device,luts,fmax,latency,throughput,atp,Year\n"
        ",bits,,#,GHz,ns,Gb/s,area \u00d7 µs,\nx,256,ECP5,900,0.25,120,1.5,300,2024",
        "source,bits,FPGA,LUT,Frequency [MHz],Latency (ms),Throughput (Mbps),ATP,year\n,-,,-,-,-,-,-,\n"
        "x,256,ECP5,900,250 MHz,0.00012,1500,0.3,2024",
    ],
)
def test_the_pages_own_headings_a_year_and_other_units_are_read(text):
    (row,) = read_published(text.encode())

    assert row.model_dump(exclude_defaults=True, exclude={"id"}) == {
        **{"source": "x", "n_bits": 256, "device": "ECP5", "luts": 900, "fmax_mhz": 250, "latency_us": 0.12},
        **{"throughput_mbps": 1500, "atp": 0.3, "note": "year: 2024"},
    }


@pytest.mark.parametrize(
    ("family", "names"),
    [
        ("ecp5", ["LFE5U-85F", "Lattice ECP5", "ECP5-85F", "LFE5UM5G\u201185F"]),
        ("virtex7", ["Xilinx Virtex 7", "XC7VX690T-3", "Virtex-7 (7VX485T)"]),
        ("spartan3e", ["Spartan-3E", "XC3S250E"]),
        ("ultrascaleplus", ["Zynq UltraScale+", "VU9P"]),
        ("virtex2p", ["Virtex-II Pro"]),
        (None, ["Virtex-II", "Spartan-3A", "XC3S700A", "ECP3", "Artix-7 / Virtex-7", "ARM"]),
    ],
)
def test_a_part_is_known_by_its_die_or_its_familys_name(family, names):
    assert {one(device=name).family for name in names} == {family}


def test_a_stage_is_read_in_any_usual_spelling_even_from_a_stored_row():
    assert {one(stage=text).stage for text in ("post-route", "Post P&R", "after routing", "routed")} == {"post_route"}
    assert Published(source="x", n_bits=8, stage="post-route").caveats() == []
    assert one(stage="post-synthesis").stage_text == "after synthesis, before routing"
    assert "mapped" in one(stage="mapped").caveats()[0]


def test_an_unknown_column_of_text_joins_the_note():
    assert read_published(b"source,n_bits,note,Remarks\nx,256,a,b")[0].note == "a; remarks: b"


def test_the_shipped_rows_survive_their_own_csv_and_have_references():
    assert len(shipped()) == 200
    assert read_published(csv_text(COLUMNS, [row.model_dump() for row in shipped()]).encode()) == shipped()
    assert {row.key for row in shipped() if row.source == "li2023"} | {row.source for row in shipped()} == set(
        references()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source\tn_bits\tatp\nx\t256\t3,291", "may have three decimals or a thousands mark"),
        ("source;n_bits;atp\nx;256;3.291", "may have three decimals or a thousands mark"),
        ("source;n_bits;atp;sec\nx;256;0,5;0.5", "mixes decimal points (0.5) with decimal commas (0,5)"),
        ("source,n_bits,atp\nx,256,0,5", "Row 2 has a cell under no heading"),
        ("title\nsource;n_bits;atp\nx;256;03. Mai", "Row 3, atp: '03. Mai' is not a number"),
        ("source,n_bits,luts\nx,256,1.5", "is not a whole number"),
        ("source,n_bits,latency_ms\nx,256,1", "Did you mean 'latency_us'?"),
        ("source,n_bits,lut,luts\nx,256,1,2", "luts is there twice"),
        ("source,n_bits\n,256", "Row 2 has no source"),
        ('source,n_bits,note\nx,256,"open\ny,256,b', "quotation mark"),
        ("source,n_bits\nx,256\nTotal,256", "Row 3 is the Total of the others"),
        ("source,n_bits\n", "has 0 rows"),
        ("name,width\nx,256", "header with `source` and `n_bits`"),
        ("source,n_bits,Latency\nx,256,12", "'Latency' has no unit"),
        ("source,n_bits,latency_us\n,,ns\nx,256,12", "Which of the two units is meant?"),
        ("source,n_bits,LUTs\n,,thousands\nx,256,12", "not known as a unit of luts"),
        ("source,n_bits,LUTs (%)\nx,256,12", "per cent"),
        ("source,n_bits,MB/s\nx,256,12", "not known as a unit of throughput_mbps"),
        ("PK\x03\x04", "Save the sheet as CSV"),
    ],
)
def test_what_cannot_be_read_names_the_cause(text, message):
    with pytest.raises(InvalidInputError) as caught:
        read_published(text.encode())
    assert message in str(caught.value)


def one(**cells):
    cells = {"source": "x", "n_bits": 12} | cells
    return read_published("\n".join("\t".join(map(str, line)) for line in (cells, cells.values())).encode())[0]


@pytest.mark.parametrize(
    ("n_bits", "given", "modulus"),
    [
        *((12, text, "kyber") for text in ("Kyber", "ML-KEM", "3329", "3,329", "0xD01")),
        (16, "3329", "kyber"),
        (23, "8 380 417", "dilithium"),
        (256, "25519", "25519"),
        (256, "P-256", "p256"),
        (13, "7681", "0x1e01"),
        (15, "7681", "0x7681"),
        (256, "generic", None),
        (256, "SM2", "SM2"),
    ],
)
def test_a_modulus_is_read_as_papers_print_it(n_bits, given, modulus):
    assert one(n_bits=n_bits, prime=given).modulus == modulus


@pytest.mark.parametrize(("n_bits", "given"), [(64, "1.84467E+19"), (32, "7681"), (12, "0xd0z"), (12, "3328")])
def test_a_modulus_that_is_in_doubt_is_refused(n_bits, given):
    with pytest.raises(InvalidInputError, match="Row 2, modulus"):
        one(n_bits=n_bits, modulus=given)


def test_a_row_goes_only_beside_results_of_its_own_operation_and_modulus():
    p256 = NAMED_MODULI["p256"]
    results = [(256, "product", None), (256, "product", p256), (256, "reduction", p256), (256, "product", p256 + 2)]

    def beside(**cells):
        return [result for result in results if one(n_bits=256, **cells).goes_beside(*result)]

    assert beside() == beside(operation="Modular multiplication") == results[:1]
    assert beside(modulus="p256") == results[1:2]
    assert beside(modulus="p256", operation="Reducer") == results[2:3]
    assert beside(modulus="SM2") == beside(operation="inversion") == []


def test_a_row_keeps_the_id_that_an_earlier_release_gave_it():
    [row] = read_published(b"source,n_bits,slices,atp\nours2026,256,900,2.5")

    assert row.id == "899f39899f0e587f"


def test_each_shipped_row_of_a_fixed_modulus_has_its_width_and_says_what_was_read():
    fixed = [row for row in shipped() if row.modulus]

    assert {row.modulus for row in fixed if not row.prime} == {"BW6-761"}
    assert all(row.prime.bit_length() == row.n_bits for row in fixed if row.prime)
    assert all("read" in references()[row.source]["note"].lower() for row in fixed)


def recent():
    """The rows that a source of 2023 or later gives for its own work."""
    return [row for row in shipped() if row.work == "own" and int(references()[row.source]["year"]) >= 2023]


def test_at_least_forty_shipped_rows_are_of_recent_work_and_none_is_there_twice():
    assert len(recent()) >= 40
    assert len({(row.source, row.subject, row.algorithm, row.setting) for row in recent()}) == len(recent())


def test_the_clock_cycles_and_time_of_a_recent_row_agree():
    for row in recent():
        if row.fmax_mhz and row.period_ns:
            assert row.fmax_mhz * row.period_ns == pytest.approx(1000, rel=0.001), row
        if row.fmax_mhz and row.cycles and row.latency_us:
            assert row.cycles / row.fmax_mhz == pytest.approx(row.latency_us, rel=0.001), row
