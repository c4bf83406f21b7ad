"""The pages' style and scripts. Nothing is loaded from another host."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from ...service.errors import existing
from ..exports.figures import drawn
from ..rendering import errors_as_pages

router = APIRouter(lifespan=errors_as_pages)

_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}


@cache
def _vega() -> bytes:
    return drawn([("javascript_bundle", {})])[0]


@router.get("/static/{name}")
def get_asset(name: str) -> Response:
    if name == "vega.js":
        return Response(_vega(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})
    return FileResponse(existing(_FILES.get(name), f"file {name}"), headers={"Cache-Control": "no-cache"})
