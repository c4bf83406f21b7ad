import pytest

from montbench.jobs.api.tables import csv_text
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.literature.published import COLUMNS, read_published, shipped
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


def test_an_unknown_column_of_text_joins_the_note():
    assert read_published(b"source,n_bits,note,Remarks\nx,256,a,b")[0].note == "a; remarks: b"


def test_the_shipped_rows_survive_their_own_csv_and_have_references():
    assert len(shipped()) == 156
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
        ("PK\x03\x04", "Save the sheet as CSV"),
    ],
)
def test_what_cannot_be_read_names_the_cause(text, message):
    with pytest.raises(InvalidInputError) as caught:
        read_published(text.encode())
    assert message in str(caught.value)
