"""The overview, comparison and primes pages, where the user's results rank beside reference results and a lab's."""

import csv
import html
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from montbench.jobs.basics.caveats import Caveat
from support.browsing import MARKUP, POINTS, column, off_screen, open_drawn, query_of
from support.commits import Branch, text_of
from support.showcase import ShapedToolkit, add_from_elsewhere, varied
from support.site import Site

LONG = "our_montgomery_multiplier_with_a_very_long_name_second_revision"
CAPPED = Caveat(kind="capped", message="The multipliers set the clock.")
PHONE, DESK = {"width": 390, "height": 800}, {"width": 1280, "height": 900}
MAIN_POINTS = POINTS.replace(".chart", ".chart.main")


def references(job):
    """35 at 256 bits, all better than the user's. Versions 1 and 3 tie in DSPs, and all tie in BRAMs."""

    def iddmm(k, version, n_bits=256, **params):
        counts = {"slices": 20 + k + version, "dsps": 3 * (version % 2 == 0), "brams": 0, "cycles": 128 // k}
        settings = {"arch": 2, "chainable": False, "ram": "block"} | ({"stages": 1} if version > 2 else {}) | params
        return varied(
            job, counts | {"fmax_mhz": 2000 + 300 * version}, k=k, version=version, params=settings, n_bits=n_bits
        )

    def other(name, slices, caveats=(), modulus=None, **spec):
        counts = {"slices": slices, "dsps": 0, "brams": 0, "cycles": 1, "interval": 1, "fmax_mhz": 100}
        return varied(
            job, counts, {"modulus": modulus}, caveats, **{"algorithm": name, "params": {}, "modulus": modulus} | spec
        )

    return [
        *(iddmm(k, version) for k in (4, 8, 16, 32) for version in (1, 2, 3, 4)),
        *(iddmm(18, 4, stages=2), iddmm(16, 4, 512)),
        *(other("cios", 100 + k, k=k) for k in range(8, 24)),
        *(other("swift", 2, [CAPPED]), other("swift", 3, params={"port": "digit"})),
        *(other(name, slices, modulus="kyber", n_bits=12) for name, slices in (("kred", 30), ("barrett", 40))),
        other("plantard", 50, [CAPPED], "kyber", n_bits=12, device="ecp5-25k"),
        other("swiftfix", 9, modulus="p256"),
        other("csa", 90, n_bits=32),
    ]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    with Site(home=folder / "home") as site:
        site.worker(toolkit=ShapedToolkit())
        built_in = site.run(k=12, version=4)
        own = [Branch(site, folder).run(name=LONG, params={"DEPTH": depth}) for depth in (1, 2)]
        add_from_elsewhere(site, references(built_in))
        add_from_elsewhere(site, [varied(built_in, {"slices": 9000}, algorithm="fios", params={})], MARKUP)
        group = re.search(r"/compare\?group=(\w+)", site.http.get("/").text)[1]
        yield SimpleNamespace(site=site, url=site.url, own=own, built_in=built_in, compare=f"/compare?group={group}")


@pytest.fixture
def without_charts(page):
    """Drawing them takes most of a page's time."""
    page.route(re.compile(r"/static/(vega|charts)\.js"), lambda route: route.fulfill(content_type="text/javascript"))


def links_in(mixed, path):
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>([^<]*)', mixed.site.http.get(path).text.partition("<main")[2])
    return [(html.unescape(url), text) for url, text in found]


def follow(page, control):
    with page.expect_navigation():
        control.click()


def test_iddmm_against_k_reads_at_a_glance_and_no_point_hides_from_the_pointer(page, mixed):
    page.set_viewport_size(DESK)
    open_drawn(page, f"{mixed.url}/compare?name=iddmm&against=k&chart=brams")

    expect(page.locator("figure .legend").first.locator("span")).to_have_text(["v1", "v2", "v3", "v4", "v4 stages=2"])
    assert {"v1", "v2", "v3", "v4"} <= set(page.locator(".chart.main .role-mark text").all_text_contents())
    hidden = page.locator(POINTS).evaluate_all(
        """marks => marks.filter(mark => {
            mark.scrollIntoView({block: "center"});
            const box = mark.getBoundingClientRect();
            return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) !== mark;
        }).map(mark => mark.ariaLabel)"""
    )
    assert hidden == []
    assert page.locator(f"{MAIN_POINTS}[fill-opacity='1']").count() == 1
    page.locator(f"{MAIN_POINTS}[aria-label*='stages=2']").hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(re.compile("k=18.*tested.*none.*reference", re.S))


def test_a_chip_keeps_the_versions_that_lack_its_parameter_and_so_do_the_files(page, mixed):
    page.goto(f"{mixed.url}{mixed.compare}&name=iddmm&against=version")
    page.locator("input[name='params.stages'][value='1']").check()
    follow(page, page.get_by_role("button", name="Apply"))

    expect(page.locator(MAIN_POINTS)).to_have_count(17)
    expect(page.locator("main")).to_contain_text("Versions that have no stages stay in")
    rows = mixed.site.http.get(page.get_by_role("link", name="CSV").get_attribute("href")).text.splitlines()
    assert len(rows) == 1 + 17
    assert {job.spec.version for job in mixed.site.client.results(reference=True, **{"params.stages": 1})} == {3, 4}


def test_the_default_of_a_parameter_that_was_added_later_has_a_chip(mixed):
    page = mixed.site.http.get(f"{mixed.compare}&name=swift").text

    assert re.findall(r'name="params.port" value="(\w+)"', page) == ["chunk", "digit"]
    assert "1 result:" in text_of(mixed.site, f"{mixed.compare}&name=swift&params.port=chunk")


def test_the_controls_draw_any_metric_against_a_parameter_of_ones_own_design(page, mixed):
    page.goto(f"{mixed.url}{mixed.compare}&name={LONG}")
    page.get_by_label("Metric", exact=True).select_option("mops")
    page.get_by_label("against", exact=True).select_option("params.DEPTH")
    page.get_by_label("DSPs ≤").fill("9")
    follow(page, page.get_by_role("button", name="Draw"))

    expect(page.locator("figcaption").first).to_contain_text("Mop/s against DEPTH")
    expect(page.locator(MAIN_POINTS)).to_have_count(2)
    assert query_of(page.url)["max_dsps"] == ["9"]
    assert query_of(page.get_by_label("mops as PDF").get_attribute("href"))["against"] == ["params.DEPTH"]


@pytest.mark.parametrize("axis", ["name", "n_bits", "device", "modulus", "lab", "assurance", "slices", "params.nope"])
def test_every_kind_of_axis_gives_a_page(mixed, axis):
    for path in (mixed.compare, "/compare?modulus=kyber"):
        text = mixed.site.http.get(f"{path}&against={axis}").raise_for_status().text
        assert ('class="chart main' in text) == (axis != "params.nope" and (axis, path) != ("modulus", mixed.compare))


def test_a_phone_shows_names_measures_and_ratios_and_a_tap_stays(browser, mixed):
    picks = [job.id for job in mixed.site.client.results(reference=True, name="cios")][:5]
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        for path in (
            "/",
            "/primes?modulus=kyber",
            *(f"{mixed.compare}&pick={'&pick='.join(picks[:n])}" for n in (3, 5)),
        ):
            open_drawn(page, mixed.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert off_screen(page, "td, .ratio, .tag, .legend span, .chart text") == [], path
            assert page.locator("td.strong").evaluate_all(
                "cells => cells.every(c => c.scrollWidth < c.clientWidth + 12)"
            )
        before, point = page.url, page.locator(".chart.large").locator(POINTS.removeprefix(".chart ")).first
        point.tap()

        expect(page.locator(".tapped")).to_contain_text(re.compile("swift.*ATP.*clock capped", re.S))
        assert page.url == before
        expect(page.get_by_role("link", name="Open its page")).to_have_attribute("href", re.compile("^/jobs/"))


def test_nothing_scrolls_sideways_at_1280_and_the_legend_is_that_of_what_is_drawn(page, mixed):
    page.set_viewport_size(DESK)
    for path in ("/", "/primes?modulus=p256", f"{mixed.compare}&sort=atp_io", f"{mixed.compare}&page=2"):
        open_drawn(page, mixed.url + path)
        assert page.locator(".scroll").evaluate_all("boxes => boxes.every(b => b.scrollWidth <= b.clientWidth)"), path
        assert off_screen(page, ".chart text, .legend span") == []

    assert "swift" not in " ".join(column(page, "Design"))
    expect(page.locator("figure .legend").first.locator("span")).to_have_text(["cios", "fios", "iddmm", LONG, "swift"])


@pytest.mark.usefixtures("without_charts")
def test_rows_are_chosen_across_pages_and_the_limit_is_said(page, mixed):
    page.goto(mixed.url + mixed.compare)
    boxes, button = page.get_by_role("checkbox", name="Choose"), page.get_by_role("button", name="side by side")
    boxes.first.check()
    follow(page, page.get_by_role("link", name="Next"))
    boxes.last.check()
    follow(page, button)
    expect(page.locator("table.picks thead th")).to_have_count(2)

    for index in range(1, 9):
        boxes.nth(index).check()
    expect(page.locator("#chosen")).to_have_text("10 chosen; at most 8 fit side by side")
    follow(page, button)
    expect(page.locator("table.picks thead th")).to_have_count(8)
    expect(page.locator(".notice")).to_contain_text("At most 8 rows fit side by side. You chose 10")


def test_ratios_name_their_base_and_say_what_rose_from_zero(mixed):
    one, two = (mixed.site.client.results(reference=True, algorithm="iddmm", k=8, version=v)[0].id for v in (1, 2))
    text, turned = (
        text_of(mixed.site, f"{mixed.compare}&pick={one}&pick={two}{more}") for more in ("", f"&base={two}")
    )

    assert "the base, iddmm k=8 v1" in text and "DSPs 0 3 0 \u2192 3" in text
    assert "the base, iddmm k=8 v2" in turned and "DSPs 3 0 3 \u2192 0" in turned


@pytest.mark.parametrize("button", ["Apply", "Show"])
@pytest.mark.usefixtures("without_charts")
def test_another_group_and_the_filters_both_hold(page, mixed, button):
    page.goto(f"{mixed.url}/compare?n_bits=256&device=ecp5-85k&max_dsps=7&against=version&reference=true")
    page.get_by_label("Part, width and prime").select_option(label="512-bit products on ecp5-85k (1)")
    page.locator("input[name=name][value=iddmm]").check()
    follow(page, page.get_by_role("button", name=button, exact=True))

    expect(page.locator("h1")).to_contain_text("512-bit products")
    expect(page.locator("table.results tbody tr")).to_have_count(1)
    kept = {"max_dsps": ["7"], "name": ["iddmm"], "against": ["version"], "reference": ["true"]}
    assert kept.items() <= query_of(page.url).items()


def test_a_page_past_the_end_shows_the_last(mixed):
    text = text_of(mixed.site, f"{mixed.compare}&page=9")

    assert "There is no page 9" in text and "Page 2 of 2" in text


@pytest.mark.parametrize(
    ("mistake", "meant"),
    [("max_dps=4", "max_dsps=4"), ("algorithm=idmm", "algorithm=iddmm"), ("against=verson", "against=version")],
)
def test_a_mistyped_filter_keeps_the_page_and_offers_what_was_meant(mixed, mistake, meant):
    response = mixed.site.http.get(f"/compare?k=8&{mistake}")

    assert response.status_code == 422
    assert 'id="filters"' in response.text and "It is left out" in response.text
    assert (f"?k=8&{meant}", meant) in links_in(mixed, f"/compare?k=8&{mistake}")


@pytest.mark.parametrize("query", ["name=idmm", "group=nope", "page=0", "sort=x", "own=maybe", f"{MARKUP}={MARKUP}"])
def test_any_other_slip_keeps_the_form(mixed, query):
    text = mixed.site.http.get(f"/compare?{query}").text

    assert 'id="filters"' in text and 'class="notice' in text and "<img src=x" not in text


def test_own_results_show_their_rank_below_the_leaders_and_the_first_page(mixed):
    overview, compare = (text_of(mixed.site, path) for path in ("/", mixed.compare))
    rank = re.search(rf"(\d+) of 39 {LONG} DEPTH=1 own design", compare)[1]

    assert int(rank) > 25 and f"{LONG} DEPTH=1 yours: rank {rank} of 39" in overview
    assert "39 results, 3 of them yours" in compare and "of 39 iddmm k=12 v4" in compare
    assert re.search(r"yours: rank \d+ of 39", overview)
    assert f"from {MARKUP}" in text_of(mixed.site, f"{mixed.compare}&page=2")


@pytest.mark.usefixtures("without_charts")
def test_one_control_hides_what_was_not_measured_here_and_holds(page, mixed):
    page.goto(mixed.url)
    follow(page, page.get_by_role("link", name="Hide reference results"))
    for link in ("Compare all 3", "Clear", "Primes", "montbench"):
        expect(page.locator(".tag.elsewhere")).to_have_count(0)
        follow(page, page.get_by_role("link", name=link, exact=True))
        assert query_of(page.url)["own"] == ["true"]

    follow(page, page.get_by_role("link", name="Show reference results"))
    expect(page.locator(".tag.elsewhere").first).to_have_text("reference")


@pytest.mark.parametrize(("query", "count"), [("", 39), ("&reference=false", 4), ("&own=true", 3), ("&own=false", 36)])
def test_the_csv_has_what_the_page_has(mixed, query, count):
    links = {text: url for url, text in links_in(mixed, mixed.compare + query)}

    assert len(list(csv.DictReader(mixed.site.http.get(links["CSV"]).text.splitlines()))) == count
    assert f" {count} results" in text_of(mixed.site, mixed.compare + query)
    assert query_of(links["Bundle"]) | {"format": ["csv"]} == query_of(links["CSV"])


@pytest.mark.usefixtures("without_charts")
def test_the_bold_row_of_the_latex_can_be_chosen(page, mixed):
    page.goto(mixed.url + mixed.compare)
    page.get_by_label("Bold in LaTeX").select_option(mixed.own[1].id)

    assert query_of(page.get_by_role("link", name="LaTeX").get_attribute("href"))["bold"] == [mixed.own[1].id]


def test_a_prime_has_a_winner_on_each_part_with_run_time_cores_beside(mixed):
    assert ("/primes?modulus=kyber", "kyber") in links_in(mixed, "/")
    text = text_of(mixed.site, "/primes?modulus=ML-KEM")
    parts = dict(part.split(" ", 1) for part in text.partition("The winner for every")[0].split("Products on ")[1:])

    assert re.findall(r"Best built for it, by ATP by interval (\w+)", text) == ["plantard", "kred"]
    assert "The best run-time core: csa" in parts["ecp5-85k"] and "3.00\u00d7 as much" in parts["ecp5-85k"]
    assert CAPPED.message in parts["ecp5-25k"] and "No run-time core" in parts["ecp5-25k"]
    assert "A run-time core does better: swift" in text_of(mixed.site, "/primes?modulus=p256")


def test_every_prime_has_a_row_and_a_users_design_serves_only_its_own_width(mixed):
    text = text_of(mixed.site, "/primes")

    assert "kyber 12 bits ecp5-85k kred" in text and "bn254 254 bits ecp5-85k swift" in text
    assert LONG in text_of(mixed.site, "/primes?modulus=p256&own=true").partition("The winner")[0]
    assert LONG not in text_of(mixed.site, "/primes?modulus=bn254&own=true").partition("The winner")[0]


def test_a_mistyped_prime_keeps_the_choices(mixed):
    response = mixed.site.http.get("/primes?modulus=kybr")

    assert response.status_code == 422 and "Did you mean" in response.text and "modulus=kyber" in response.text
    assert "It is left out" in mixed.site.http.get("/primes?modulus=kyber&devise=ecp5-85k").text
    assert "For the prime 3329" in text_of(mixed.site, "/primes?modulus=3329")


def test_a_new_install_answers_at_once_and_says_how_to_start(shipped):
    text = text_of(shipped, "/")
    groups = re.findall(r"256-bit products on \S+ \((\d+)\)", shipped.http.get("/compare").text)

    assert re.search(rf"Lowest ATP: 256-bit products on \S+ Compare all {max(map(int, groups))} ", text)
    assert "montbench run quickstart" in text and " reference " in text
    assert "No results yet" in (hidden := text_of(shipped, "/?reference=false")) and "Show reference results" in hidden
