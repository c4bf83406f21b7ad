"""The app that `celery -A montbench.workers` finds."""

from .runtime.celery_app import worker_app
from .stages.board.bench import Bench
from .toolkit import Toolkit

app = worker_app(lambda boards: Toolkit(Bench(boards)))
