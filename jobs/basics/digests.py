"""The hashes that name sources, routes, cache entries and tokens."""

import hashlib
import json


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def text_digest(text: str) -> str:
    return content_digest(text.encode(errors="replace"))


def json_digest(value: object) -> str:
    return text_digest(json.dumps(value, sort_keys=True))
