"""The form for a new sweep, in Chromium."""

import pytest
from playwright.sync_api import expect

from montbench.jobs.basics.documents import load_document
from support.site import Site


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """Its worker takes nothing by itself."""
    with Site(home=tmp_path_factory.mktemp("idle"), lease_s=600) as site:
        site.hand()
        yield site


def field(page, label):
    return page.locator(f"[data-label='{label}']:visible")


def submitted(page, site):
    page.get_by_role("button", name="Submit").click()
    page.wait_for_url(lambda url: "/new" not in url)
    return site.client.sweep(page.url.rpartition("/")[2])


def test_several_values_of_a_parameter_give_several_jobs_and_back_shows_the_same_sweep(page, idle):
    page.goto(f"{idle.url}/sweeps/new")
    expect(field(page, "stages")).to_contain_text("From 1 to 14. By default 1. Only in versions 3 and 4.")
    page.get_by_label("Digit widths").fill("8")
    for value in "12":
        field(page, "arch").get_by_label(value).check()
    page.get_by_label("Board", exact=True).select_option(label="none")
    expect(page.get_by_role("status")).to_have_text("2 jobs: 2 new")
    texts = [page.locator(name).inner_text() for name in ("#yaml", "#curl")]

    sweep = submitted(page, idle)
    page.go_back()

    assert [(job.spec.params["arch"], job.spec.board) for job in sweep.jobs] == [(1, None), (2, None)]
    expect(page.get_by_role("status")).to_contain_text("2 jobs")
    expect(page.get_by_label("Digit widths")).to_have_value("8")
    expect(field(page, "arch").get_by_label("1")).to_be_checked()
    assert [page.locator(name).inner_text() for name in ("#yaml", "#curl")] == texts


def test_each_algorithm_gets_only_its_own_parameters(page, idle):
    page.goto(f"{idle.url}/sweeps/new?algorithm=chrp,interleaved,mwr2mm,r2mm&n_bits=64&mwr2mm.w=8,16&colour=red")

    expect(page.get_by_role("status")).to_contain_text("5 jobs")
    expect(page.locator("#ignored")).to_contain_text("colour=red")
    assert load_document(page.locator("#yaml").inner_text().encode())["matrix"] == [
        {"algorithm": "mwr2mm", "params": {"w": ["8", "16"]}},
        {"algorithm": ["chrp", "interleaved", "r2mm"]},
    ]
    page.locator("[name='chrp.w']").fill("999")
    expect(page.locator("#sweep .mistake")).to_have_text("999 is not allowed. Allowed: 2 to 64.")


def test_a_mistake_is_marked_at_its_field_in_the_forms_words(page, idle):
    cases = {
        "seeds=1,2": ("Seeds", "how many seeds to run"),
        "board=virtul": ("Board", "Did you mean 'virtual'?"),
        "n_bits=256&modulus=p384": ("Moduli", "has 384 bits, and the width is 256"),
        "iddmm.arch=3": ("arch", "with a width of 256 and k 16: arch=3 needs"),
        "target_mhz=62,5": ("Targets (MHz)", "Write 62.5 for one target"),
        "device=n_bits": ("Parts", "'n_bits' is not a known part"),
    }
    for query, (label, words) in cases.items():
        page.goto(f"{idle.url}/sweeps/new?algorithm=iddmm&{query}")

        expect(field(page, label).locator(".mistake")).to_contain_text(words)
        expect(field(page, label).locator("input").first).to_have_attribute("aria-invalid", "true")
        expect(page.locator("#detail")).to_contain_text(f"{label}: ")
        expect(page.get_by_role("button", name="Submit")).to_be_disabled()


def test_a_part_and_a_board_that_no_worker_has_are_warned_of_before_and_after(page, idle):
    page.goto(f"{idle.url}/sweeps/new")
    page.get_by_label("Board", exact=True).select_option("arty-a7-100")

    expect(field(page, "Parts").locator(".caution")).to_contain_text("xc7a100t wait until a worker can build them")
    expect(field(page, "Board").locator(".caution")).to_contain_text("No online worker has a board arty-a7-100")
    submitted(page, idle)
    expect(page.locator(".notice")).to_contain_text(["a board arty-a7-100", "No online worker has vivado"])


def test_a_lost_answer_makes_no_second_sweep_even_after_a_reload(page, idle):
    page.goto(f"{idle.url}/sweeps/new?algorithm=r2mm&name=lost")
    page.route("**/sweeps?jobs=false", lambda route: (route.fetch(), route.abort("connectionreset")), times=1)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("alert")).to_contain_text("safe to press Submit again")
    page.reload()

    sweep = submitted(page, idle)

    listed = idle.http.get("/api/v1/sweeps").json()["items"]
    assert [one["id"] for one in listed if one["name"] == "lost"] == [sweep.id]
