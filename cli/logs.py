"""The process's own log, on standard error: text for people, or one JSON object per line."""

import logging

import structlog
from structlog import processors, stdlib


def configure_logs(format: str, level: int = logging.INFO) -> None:
    render = (
        [processors.format_exc_info, processors.JSONRenderer()]
        if format == "json"
        else [structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)]
    )
    fields = [
        stdlib.add_log_level,
        stdlib.add_logger_name,
        stdlib.ExtraAdder(),
        processors.TimeStamper("iso", utc=True),
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(
        stdlib.ProcessorFormatter(
            foreign_pre_chain=fields, processors=[stdlib.ProcessorFormatter.remove_processors_meta, *render]
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("montbench").setLevel(level)
