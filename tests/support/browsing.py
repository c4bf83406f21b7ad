"""What the tests of several pages share."""

POINTS = ".chart .mark-symbol.role-mark path"
MARKUP = "<img src=x onerror=alert(1)>'\"</script>"


def column(page, title):
    titles = page.locator("table.results thead th").all_inner_texts()
    return page.locator(f"table.results tbody td:nth-child({titles.index(title) + 1})").all_inner_texts()
