"""Exit statuses, and which error gives which."""

FAILED = 1
BAD_INPUT = 2
UNAVAILABLE = 3


def exit_status(error: Exception) -> tuple[int, str]:
    """The status and the message for an error that a user can act on. Any other is raised again."""
    from sqlalchemy.exc import DBAPIError

    from ..client import ApiError, UnavailableError
    from ..jobs.basics.problems import InvalidInputError
    from ..service.errors import ConflictError, ServiceError, first_line, is_disk_full
    from ..workers.runtime.workspace import StageError

    if is_disk_full(error):
        return UNAVAILABLE, "The disk is full. Free some space, and run the command again."
    match error:
        case InvalidInputError() | ConflictError():
            return BAD_INPUT, str(error)
        case ApiError():
            return BAD_INPUT if error.status in (400, 404, 409, 413, 422) else UNAVAILABLE, str(error)
        case StageError():
            return UNAVAILABLE if error.failure.kind == "infrastructure" else FAILED, str(error)
        case UnavailableError() | ServiceError():
            return UNAVAILABLE, str(error)
        case DBAPIError():
            return UNAVAILABLE, f"The database cannot be used: {first_line(error)}"
        case OSError(filename=str() as name):
            return BAD_INPUT, f"{name}: {error.strerror}."
    raise error
