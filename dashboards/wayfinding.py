"""What an error's page offers, so that it is no dead end."""

import difflib
from typing import Any

from fastapi import Request

from ..jobs.api.protocol import API

# Each with what it is for.
PAGES = {
    "/": "The best results, and what is running",
    "/compare": "Compare multipliers",
    "/primes": "The best method for each prime",
    "/trends": "Trends and regressions",
    "/literature": "Published figures",
    "/sweeps": "Sweeps",
    "/jobs": "Jobs",
    "/sweeps/new": "A new sweep",
    "/fleet": "Workers, boards and schedules",
    "/docs": "The API's reference",
}
_ALSO = ("/claims", "/bundles", "/sign-in")
# Other words for those pages, from the header and the API.
_MEANT = {
    **dict.fromkeys(("/results", "/report"), "/compare"),
    **dict.fromkeys(("/regressions", "/series"), "/trends"),
    **dict.fromkeys(("/workers", "/boards", "/schedules", "/queue"), "/fleet"),
    **dict.fromkeys(("/runs", "/checks"), "/sweeps"),
    **dict.fromkeys(("/new", "/submit"), "/sweeps/new"),
    **dict.fromkeys(("/login", "/signin"), "/sign-in"),
}
_LONGEST = 200


def is_api(path: str) -> bool:
    """Also for a client whose URL has a wrong prefix, since that expects JSON too."""
    return path == "/api" or path.startswith("/api/") or f"{API}/" in path


def nearest_page(path: str) -> str | None:
    """The page that was probably meant, or the list that a missing job or sweep would be in."""
    known = {name: name for name in (*PAGES, *_ALSO)} | _MEANT
    wanted = path[:_LONGEST].lower()
    for part in (wanted, "/" + wanted.strip("/").partition("/")[0]):
        for close in difflib.get_close_matches(part, known, n=1, cutoff=0.75):
            if known[close] not in (path, "/"):
                return known[close]
    return None


def ways_on(request: Request, status: int) -> dict[str, Any]:
    path = request.url.path
    # Browsers read //host and /\host as another site.
    own = not path.startswith(("//", "/\\"))
    return {
        "without_query": path if own and request.url.query and status in (400, 422) else None,
        "nearest": nearest_page(path) if status in (404, 410) else None,
        "pages": PAGES,
    }
