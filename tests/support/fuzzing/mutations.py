"""Ways to spoil a file or a document."""

import copy
import re

_LARGEST = 200_000
_NUMBERS = ["0", "-1", "1", "0.0", "-0.001", "1e308", "1e-320", "1e999", "nan", "inf", "2147483648", "9" * 30]
_NUMBERS += ["9" * 400, "9" * 5000, "0x" + "f" * 1000, "\u0663", "\u00b2", "1_000", "1,5", ".", "-", "N/A", ""]
_MARKS = [*"[]{}()\"'`$;:#&*!|<>%?\\=,@/\t\n\r\0 ", "\ufeff", "\u00a0", "\u2028", "<<: ", "&a ", "*a", "!!int ", "**/"]
_MARKS += ["!!set ", "!!binary ", "!!timestamp ", "!!float ", "? ", "---\n", "../"]
_VALUES = [None, True, False, [], {}, [[]], [None], {"": ""}, {"a": {"b": 1}}, "", " ", "x" * 300, "\ud800", "a\0b"]
_VALUES += [0, -1, 1, 3, 64, 2**31, 2**64, 2**4096, -(2**70), 0.5, 1e308, float("inf"), float("nan"), *_NUMBERS]
_VALUES += ["W*W*W*W", "W/0", "ceil(W/3)", "2^(W*W)", "2^W mod p", "R^99999 mod p", "not a", "a[3:9]", "a[99999999:0]"]


def spoilt_bytes(random, content):
    for _ in range(random.choice((1, 1, 1, 2, 3, 8))):
        content = random.choice(_EDITS)(random, content)[: max(_LARGEST, len(content))]
    return content


def flipped(random, content):
    """For binary files, whose fields must stay in their places."""
    changed = bytearray(content)
    for _ in range(random.choice((1, 1, 2, 8))):
        # Headers lie at the ends.
        at = random.choice((random.randrange(len(content)), random.randrange(-200, 200))) % len(content)
        new = random.choice((b"\0", b"\xff", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x0c", random.randbytes(1)))
        changed[at : at + len(new)] = new
    return bytes(changed)


def spoilt_document(random, document, donors):
    """With values replaced, removed, listed, or taken from the other documents."""
    document = copy.deepcopy(document)
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        if not (places := list(_places(document))):
            break
        holder, key = random.choice(places)
        other, other_key = random.choice(list(_places(random.choice(donors))))
        donated, odd = copy.deepcopy((other[other_key], random.choice(_VALUES)))
        match random.randrange(7):
            case 0:
                del holder[key]
            case 1:
                holder[key] = [holder[key], random.choice((donated, odd))]
            case 2:
                holder[key] = donated
            case 3 | 4 if isinstance(holder, dict):
                holder[str(other_key)] = random.choice((donated, donated, odd))
            case _:
                holder[key] = odd
    return document


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def _match(random, content, pattern):
    spans = [found.span() for found in re.finditer(pattern, content)]
    return random.choice(spans) if spans else (0, 0)


def _replace_number(random, content):
    start, end = _match(random, content, rb"\d[\d.]*")
    return content[:start] + random.choice(_NUMBERS).encode() + content[end:]


def _replace_word(random, content):
    (start, end), other = (_match(random, content, rb"[\w.-]+") for _ in range(2))
    return content[:start] + random.choice((b"", content[slice(*other)])) + content[end:]


def _insert_mark(random, content):
    at = random.choice(_match(random, content, rb"\w+|\W"))
    return content[:at] + random.choice(_MARKS).encode() * random.choice((1, 1, 1, 2, 40, 30_000)) + content[at:]


def _move_line(random, content):
    start, end = _match(random, content, rb".*\n?")
    rest = random.choice((content, content[:start] + content[end:]))
    at = _match(random, rest, rb".*\n?")[0]
    return rest[:at] + random.choice((b"", content[start:end])) + rest[at:]


def _repeat(random, content):
    """Shows a cost that grows faster than the input."""
    start, end = _match(random, content, random.choice((rb".*\n?", rb"\w+\W*", rb"\W", rb"\w", rb"(?:.*\n?){1,12}")))
    times = random.choice((2, 2, 30, 30, _LARGEST // 2 // max(1, end - start)))
    return content[:start] + content[start:end] * times + content[end:]


def _cut(random, content):
    return content[: random.randint(0, len(content))]


def _replace_byte(random, content):
    at = random.randint(0, len(content))
    return content[:at] + random.randbytes(1) + content[at + 1 :]


_EDITS = (_replace_number, _replace_number, _replace_word, _insert_mark, _move_line, _repeat, _cut, _replace_byte)
