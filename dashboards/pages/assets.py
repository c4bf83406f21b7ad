"""The pages' style and scripts. Nothing is loaded from another host."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from ...service.errors import existing

router = APIRouter()

_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}


@cache
def _vega() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # pyright: ignore[reportCallIssue]


@router.get("/static/{name}")
def get_asset(name: str) -> Response:
    if name == "vega.js":
        return Response(_vega(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})
    return FileResponse(existing(_FILES.get(name), f"file {name}"), headers={"Cache-Control": "no-cache"})
