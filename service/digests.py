"""The hashes that name sources, routes, cache entries and tokens."""

import hashlib
import json


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def json_digest(value: object) -> str:
    return text_digest(json.dumps(value, sort_keys=True))
