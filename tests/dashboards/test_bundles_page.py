"""Another lab's bundle is added, found in the rankings and removed, in Chromium."""

from playwright.sync_api import expect

from support.showcase import HOSTILE


def test_a_bundle_is_added_shown_as_the_labs_and_removed(page, full, sqlite_site):
    def add(content):
        page.get_by_label("name").fill(HOSTILE)
        page.get_by_label("Its bundle").set_input_files({"name": "a.zip", "mimeType": "text/plain", "buffer": content})
        page.get_by_role("button", name="Add").click()

    page.goto(f"{sqlite_site.url}/bundles")
    add(b"not a bundle")
    expect(page.get_by_role("alert")).to_contain_text("no ZIP file")
    add(full.site.client.bundle(algorithm="cios"))
    page.get_by_role("link", name="256-bit products on ecp5-85k").click()
    expect(page.locator("table.results")).to_contain_text(f"from {HOSTILE}")

    page.goto(f"{sqlite_site.url}/bundles")
    page.get_by_role("button", name="Remove").click()
    page.locator("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("heading", name=HOSTILE)).to_have_count(0)
    assert sqlite_site.client.bundles() == []
