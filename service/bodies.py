"""Reads a request's body as JSON or YAML, whatever its Content-Type says, since curl sends a form's by default."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from ..jobs.basics.documents import load_document


class _ReadRequest(Request):
    document: Any = None

    async def json(self) -> Any:
        return self.document


class DocumentRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def with_document(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            read = _ReadRequest(request.scope, request.receive)
            read.document = await run_in_threadpool(load_document, await read.body())
            return await handler(read)

        return with_document if self.body_field else handler
