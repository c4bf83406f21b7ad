"""The quick toolchain under Celery: `celery -A support.quick_celery worker`. QUICK_PLACE_S slows its placements."""

import os

from montbench.workers.runtime.celery_app import worker_app

from .quick import QuickToolkit, slow_placements

app = worker_app(lambda _: QuickToolkit(slow_placements(float(os.environ.get("QUICK_PLACE_S", 0)))))
