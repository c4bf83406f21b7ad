"""The pages of the literature and the claims, and the exported page, in Chromium."""

import re

from playwright.sync_api import expect

from support.browsing import POINTS
from support.showcase import HOSTILE


def test_rows_are_added_corrected_and_removed(page, sqlite_site):
    def add(text):
        page.get_by_label("CSV file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": text})
        page.get_by_role("button", name="Add").click()

    mine = page.locator("tbody", has_text="mine2026")
    page.goto(f"{sqlite_site.url}/literature")
    expect(page.locator("tbody", has_text="Ahsan2022")).to_contain_text("estimated from the LUTs")
    add(b"source;n_bits;atp\nmine2026;384;fast\n")
    expect(page.get_by_role("alert")).to_contain_text("Row 2, atp: 'fast' is not a number")
    add(b"source;n_bits;atp\nmine2026;384;0,25\n")
    expect(page.get_by_role("status")).to_have_text("Added 1 row of mine2026.")
    expect(mine).to_contain_text("0.25")
    add(b"source;n_bits;Part;Mb/s;ATP;year\nmine2026;384;ECP5;900;0,52;2026\n")
    expect(page.get_by_role("status")).to_contain_text("The file replaced 1 earlier row.")
    expect(mine).to_have_count(1)
    expect(mine).to_contain_text(re.compile(r"ECP5.*900\s*0\.52.*year: 2026", re.S))

    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("dialog")).to_contain_text("Remove the 1 added row of mine2026?")
    assert sqlite_site.client.published()[-1].source == "mine2026"
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(mine).to_have_count(0)


def test_a_claim_leads_to_its_evidence_and_chart(page, full):
    page.goto(f"{full.site.url}/claims")
    page.get_by_role("link", name="Time falls as k grows.").click()

    expect(page.locator("h1 .status")).to_have_text("holds")
    expect(page.locator("h1")).to_contain_text("iddmm: Time falls")
    expect(page.locator(POINTS)).to_have_count(6)
    took = {
        job.spec.k: job.metrics.latency_us
        for job in full.sweep.jobs
        if job.spec.title().startswith("iddmm") and (job.spec.n_bits, job.spec.version) == (256, 4)
    }
    words = f"iddmm (256 bits, version 4): k=32 takes {took[32]:#.4g} µs, and k=16 takes {took[16]:#.4g} µs."
    expect(page.locator(".evidence")).to_contain_text(words)

    page.goto(f"{full.site.url}/claims/iddmm-fastest")
    expect(page.locator(".notice")).to_contain_text("Version 3 must take at most as long as the quickest")
    expect(page.locator(".notice pre")).to_have_text(f"montbench run claims --server {full.site.url}")


def test_the_literature_and_the_claims_say_that_they_use_references(shipped):
    assert "<h2>Reference results: 256-bit products" in shipped.http.get("/literature").text
    check = next(check for check in shipped.client.claims() if check.evidence)
    assert check.references == len({job for item in check.evidence for job in item.jobs})
    assert "ship with montbench" in shipped.http.get(f"/claims/{check.claim}").text


def test_the_exported_page_stands_alone(page, full, tmp_path):
    (tmp_path / "report.html").write_bytes(b"".join(full.site.client.report("html", n_bits=256, literature=True)))
    page.goto((tmp_path / "report.html").as_uri())

    assert page.locator("main").inner_text().count(HOSTILE) >= 3
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    expect(page.locator("a, script, link")).to_have_count(0)
