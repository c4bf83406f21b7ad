"""The first page and the comparison page, in Chromium."""

from playwright.sync_api import expect

from support.browsing import POINTS, column
from support.showcase import HOSTILE


def test_an_empty_service_says_how_to_start(page, sqlite_site):
    for path in ("/", "/compare"):
        page.goto(sqlite_site.url + path)
        expect(page.locator("main")).to_contain_text("montbench run quickstart")
    for path in ("/trends", "/literature", "/claims", "/claims/csa-clock", "/fleet", "/sweeps", "/jobs"):
        assert sqlite_site.http.get(path).status_code == 200, path


def test_the_overview_ranks_only_like_with_like_and_leads_to_what_regressed(page, full):
    page.goto(full.site.url)

    rows = page.locator("table:not(.leaders) tbody tr")
    expect(rows.filter(has_text="256-bit products on ecp5-85k")).to_contain_text(HOSTILE)
    expect(rows.filter(has_text="256-bit exponentiations on ecp5-85k")).to_contain_text("rsa")
    expect(rows.filter(has_text="1024-bit products")).to_contain_text("iddmm")
    expect(rows.filter(has_text="imported").last).to_contain_text("No ATP. The run was imported without its sources")
    page.get_by_role("link", name=full.regression.title).click()
    expect(page.locator(".notice")).to_contain_text("-20")


def test_compare_filters_sorts_and_sets_rows_side_by_side_by_keyboard(page, full):
    page.goto(f"{full.site.url}/compare")
    expect(page.locator(".chart.large").locator(POINTS.removeprefix(".chart "))).to_have_count(8)
    assert (atps := [float(text) for text in column(page, "ATP")]) == sorted(atps)
    expect(page.locator(".answer")).to_contain_text("inputs held")

    page.locator("input[name=name][value=iddmm]").press("Space")
    page.get_by_label("DSPs ≤").fill("4")
    page.get_by_label("Objective").select_option("latency_us")
    with page.expect_navigation():
        page.get_by_label("DSPs ≤").press("Enter")

    assert page.url.endswith(f"?group={full.group}&sort=latency_us&max_dsps=4&name=iddmm")
    expect(page.locator(".answer .large")).to_have_text("iddmm k=16 v4")
    assert column(page, "DSPs") == ["4", "4", "1", "1"]
    with page.expect_navigation():
        page.get_by_role("link", name="Latency (µs)").press("Enter")
    assert column(page, "DSPs") == ["1", "1", "4", "4"]
    for box in page.get_by_role("checkbox", name="Choose iddmm 256-bit k=16").all():
        box.press("Space")
    page.get_by_role("button", name="side by side").press("Enter")
    expect(page.locator("table.picks tr", has_text="fmax (MHz)")).to_contain_text(f"{81.5 / 101.5:.2f}\u00d7")

    page.get_by_role("link", name="width", exact=True).click()
    expect(page.locator(".charts .chart").first).to_contain_text("1024")
    page.locator(POINTS).first.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("iddmm k=")


def test_an_unknown_figure_shows_its_reason_and_is_not_drawn(page, full):
    page.goto(f"{full.site.url}/compare?origin=imported")

    assert column(page, "ATP") == ["n/a"]
    expect(page.locator(".notes")).to_contain_text("imported without its sources")
    expect(page.locator(".chart")).to_have_count(0)
