"""What the tests of several pages share."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

POINTS = ".chart .mark-symbol.role-mark path"
MARKUP = "<img src=x onerror=alert(1)>'\"</script>"


def column(page, title):
    titles = page.locator("table.results thead th").all_inner_texts()
    return page.locator(f"table.results tbody td:nth-child({titles.index(title) + 1})").all_inner_texts()


def open_drawn(page, url):
    """Goes to a page, and waits for its charts."""
    response = page.goto(url)
    expect(page.locator(".chart svg")).to_have_count(page.locator(".chart").count())
    return response


def query_of(url):
    return parse_qs(urlsplit(url).query)


def off_screen(page, selector):
    """The texts of those visible elements that reach beyond the window, or beyond their chart."""
    return page.locator(selector).evaluate_all(
        """elements => elements.filter(element => {
            const box = element.getBoundingClientRect();
            const frame = (element.closest("svg") ?? document.documentElement).getBoundingClientRect();
            return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1);
        }).map(element => element.textContent)"""
    )
