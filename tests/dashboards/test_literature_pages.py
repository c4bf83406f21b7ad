"""The pages of the literature and the claims, and the exported page, in Chromium."""

from playwright.sync_api import expect

from support.browsing import POINTS
from support.showcase import HOSTILE


def test_rows_are_added_to_the_literature_from_a_file(page, sqlite_site):
    def add(text):
        page.get_by_label("CSV file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": text})
        page.get_by_role("button", name="Add").click()

    page.goto(f"{sqlite_site.url}/literature")
    expect(page.locator("tbody", has_text="Ahsan2022")).to_contain_text("estimated from the LUTs")
    add(b"source;n_bits;atp\nmine2026;256;fast\n")
    expect(page.get_by_role("alert")).to_contain_text("Row 2, atp: 'fast' is not a number")
    add(b"source;n_bits;atp\nmine2026;256;0,25\n")
    expect(page.locator("tbody", has_text="mine2026")).to_contain_text("0.25")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("tbody", has_text="mine2026")).to_have_count(0)


def test_a_claim_leads_to_its_evidence_and_chart(page, full):
    page.goto(f"{full.site.url}/claims")
    page.get_by_role("link", name="Time falls as k grows.").click()

    expect(page.locator("h1 .status")).to_have_text("holds")
    expect(page.locator(POINTS)).to_have_count(6)


def test_the_exported_page_stands_alone(page, full, tmp_path):
    (tmp_path / "report.html").write_bytes(b"".join(full.site.client.report("html", n_bits=256, literature=True)))
    page.goto((tmp_path / "report.html").as_uri())

    assert page.locator("main").inner_text().count(HOSTILE) >= 3
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    expect(page.locator("a, script, link")).to_have_count(0)
