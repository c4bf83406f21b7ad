"""Published rows for one prime stand beside results for that prime, and nowhere else."""

from support.made_up import DESIGN, source
from support.showcase import ShapedToolkit

ROWS = "source,n_bits,modulus,slices,latency_us\nfor-p256,256,P-256,9,2\nfor-25519,256,25519,9,2\nfor-any,256,,9,2\n"
SOURCES = ("for-p256", "for-25519", "for-any")


def test_rows_and_results_of_a_fixed_prime_keep_to_themselves(sqlite_site, tmp_path):
    site = sqlite_site
    site.worker(toolkit=ShapedToolkit())
    (tmp_path / "top.v").write_text(source())
    ports = {"x": "a", "y": "b", "z": "z", "start": "go", "done": "done"}
    for name, modulus in (("fixed-core", {"modulus": "p256"}), ("open-core", {"n_bits": 256, "p": "m"})):
        design = DESIGN | {"name": name, "interface": ports | modulus}
        job = site.client.submit_job(site.client.upload_designs({"design": design, "seeds": 1}, tmp_path))
        assert site.client.wait(job, timeout=60).status == "succeeded"
    site.http.post("/api/v1/published", content=ROWS).raise_for_status()

    def shown(path, **query):
        text = site.http.get(path, params=query).raise_for_status().text
        tables = text.partition("<h2>Ours")[2].partition("<h2>Sources")[0] or text
        return {name for name in (*SOURCES, "fixed-core", "open-core") if name in tables}

    assert shown("/literature") == {"for-any", "open-core"}
    assert shown("/literature", modulus="P-256") == {"for-p256", "fixed-core"}
    assert shown("/api/v1/published", modulus="secp256r1") == {"for-p256"}
    assert shown("/api/v1/report", format="md", literature=True, name="open-core") == {"for-any", "open-core"}
    assert shown("/api/v1/report", format="md", literature=True, name="fixed-core") == {"for-p256", "fixed-core"}
    kyber = site.http.get("/literature?modulus=kyber").raise_for_status().text
    assert kyber.index("<h3>Product") < kyber.index("L-DSP") < kyber.index("<h3>Reduction") < kyber.index("bitwise")


def test_a_corrected_file_replaces_its_rows_and_no_others(sqlite_site, tmp_path):
    def add(*rows, replace=False):
        (tmp_path / "a.csv").write_text("\n".join(["source,n_bits,device,atp", *rows]))
        added = sqlite_site.client.add_published(tmp_path / "a.csv", replace=replace)
        stored = {f"{r.source},{r.n_bits},{r.device},{r.atp:g}" for r in sqlite_site.client.published() if r.added_by}
        return (added.added, added.known, added.replaced, added.kept), stored

    first = {"a,256,ECP5,1", "a,256,Artix-7,2", "a,512,ECP5,3", "b,256,ECP5,4"}
    assert add(*first) == ((4, 0, 0, 0), first)
    assert add("a,256,ECP5,9", "a,512,ECP5,3") == ((1, 1, 1, 1), first - {"a,256,ECP5,1"} | {"a,256,ECP5,9"})
    assert add("a,384,ECP5,9", replace=True) == ((1, 0, 3, 0), {"a,384,ECP5,9", "b,256,ECP5,4"})
