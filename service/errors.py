"""The service's errors. Each carries its status code, and every one is answered as an RFC 9457 problem document."""

import errno
import logging
from http import HTTPStatus
from typing import Any, ClassVar, TypeVar

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..jobs.api.answers import ProblemDocument
from ..jobs.basics.problems import InvalidInputError, Problem, invalid

PROBLEM_JSON = "application/problem+json"

_log = logging.getLogger(__name__)
Item = TypeVar("Item")


class ServiceError(Exception):
    status: ClassVar[int] = 503
    headers: ClassVar[dict[str, str]] = {}


class UnauthenticatedError(ServiceError):
    status = 401
    headers: ClassVar[dict[str, str]] = {"WWW-Authenticate": "Bearer"}


class ForbiddenError(ServiceError):
    status = 403


class NotFoundError(ServiceError):
    status = 404


class ConflictError(ServiceError):
    status = 409


class GoneError(NotFoundError):
    status = 410


class QuotaError(ServiceError):
    status = 429


class DiskFullError(ServiceError):
    status = 507


def existing(item: Item | None, what: str) -> Item:
    """The item that a request names, which is answered with 404 if there is none."""
    if item is None:
        raise NotFoundError(f"There is no {what}.")
    return item


def problem(
    status: int, detail: str, errors: list[Problem] | None = None, headers: dict[str, str] | None = None
) -> Response:
    extra = {"errors": errors, **errors[0].model_dump(exclude={"message"})} if errors else {}
    document = ProblemDocument(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail, **extra
    )
    return JSONResponse(document.model_dump(mode="json", exclude_unset=True), status, headers, PROBLEM_JSON)


def problem_for(error: Exception) -> Response:
    match error:
        case InvalidInputError():
            return problem(422, str(error), error.problems)
        case RequestValidationError():
            return problem_for(InvalidInputError(*map(_validation_problem, error.errors()[:20])))
        case ServiceError():
            return problem(error.status, str(error), headers=error.headers)
        case HTTPException():
            return problem(error.status_code, str(error.detail), headers=dict(error.headers or {}))
        case ClientDisconnect():
            return problem(400, "The request ended before its body did.")
    if is_disk_full(error):
        _log.error("The disk is full.")
        return problem(507, "The service's disk is full. Nothing of this request was stored; free space and repeat it.")
    if isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError):
        _log.warning("The database is unavailable: %s", first_line(error))
        return problem(503, "The database is unavailable. Try again shortly.", headers={"Retry-After": "2"})
    _log.error("A request failed.", exc_info=error)
    return problem(500, "The service met an error, which is in its log.")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, exc.DBAPIError):
        return getattr(error.orig, "sqlstate", None) == "53100" or "disk is full" in str(error.orig)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def first_line(error: BaseException) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _validation_problem(error: Any) -> Problem:
    field = ".".join(map(str, error["loc"][1:])) or str(error["loc"][0])
    value = None if error["type"] == "missing" else error.get("input")
    return invalid(field.encode(errors="replace").decode(), value, f"is refused: {error['msg']}").problems[0]


def answer_errors(app: FastAPI) -> None:
    """Where there are pages, they set `app.state.error_page`, which may make a page of a problem document."""

    async def answer(request: Request, error: Exception) -> Response:
        document = problem_for(error)
        as_page = getattr(app.state, "error_page", None)
        return await as_page(request, error, document) if as_page else document

    expected = (InvalidInputError, RequestValidationError, ServiceError, HTTPException, ClientDisconnect)
    for kind in (*expected, exc.SQLAlchemyError, OSError, Exception):
        app.add_exception_handler(kind, answer)
