"""Work that every API process does again and again, each kind in a thread of its own."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy import exc

from .errors import ServiceError, first_line

_log = logging.getLogger(__name__)


def repeat(what: str, chore: Callable[[], object], stop: threading.Event, every_s: float, after_s: float = 0) -> None:
    """Starts the thread. An error, such as a database that is away, costs one round, and is logged once in a row."""

    def loop() -> None:
        failing, wait_s = False, after_s
        while not stop.wait(wait_s):
            wait_s = every_s
            try:
                chore()
                failing = False
            except Exception as error:
                if not failing and not stop.is_set():
                    expected = isinstance(error, exc.OperationalError | ServiceError)
                    _log.warning(
                        "%s failed, and will be tried again: %s", what, first_line(error), exc_info=not expected
                    )
                failing = True

    threading.Thread(target=loop, name=what, daemon=True).start()
