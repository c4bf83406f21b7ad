"""What every group of the client's methods is built on."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import uuid4

from pydantic import BaseModel

from ..jobs.api.answers import Page
from ..jobs.spec.job import PARAMS
from .connection import Connection, UnavailableError

Model = TypeVar("Model", bound=BaseModel)
Document = Mapping[str, Any] | str | bytes

_SUBMIT_PAUSES_S = (0.5, 1, 2)


class Calls:
    _connection: Connection

    def _one(self, model: type[Model], method: str, path: str, **options: Any) -> Model:
        return model.model_validate_json(self._connection.request(method, path, **options).content)

    def _all(self, model: type[Model], path: str, query: Mapping[str, Any] | None = None) -> Iterator[Model]:
        params = dict(query or {})
        while True:
            page = self._one(Page[model], "GET", path, params=params)
            yield from page.items
            if page.next is None:
                return
            params["cursor"] = page.next

    def _submit(
        self, model: type[Model], path: str, document: Document, key: str | None, query: dict[str, Any]
    ) -> Model:
        content = document if isinstance(document, str | bytes) else json.dumps(document, default=_plain)
        # With a key, a submission whose answer was lost can be sent again without being queued twice.
        headers = {"Idempotency-Key": key or uuid4().hex, "Content-Type": "application/json"}
        options = {"content": content, "params": query, "headers": headers}
        for pause_s in _SUBMIT_PAUSES_S:
            try:
                return self._one(model, "POST", path, **options)
            except UnavailableError:
                time.sleep(pause_s)
        return self._one(model, "POST", path, **options)


def path_of(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def filter_query(filters: Mapping[str, Any]) -> dict[str, Any]:
    params = {PARAMS + name: value for name, value in filters.get("params", {}).items()}
    return {name: value for name, value in filters.items() if name != "params"} | params


def _plain(value: Any) -> Any:
    """Ranges and NumPy values, which notebooks are full of."""
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
