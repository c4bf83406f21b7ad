"""The constraints that anybody may submit. XDC, SDC and QSF files are Tcl programs, so only a plain subset is taken."""

import re
from dataclasses import dataclass
from itertools import pairwise

from .source import ConstraintError, Source
from .statements import KEYWORDS, statements
from .tcl import Command, Nested, Parser, Word

_TIMING = """create_clock create_generated_clock derive_clock_uncertainty derive_pll_clocks group_path set_bus_skew
    set_case_analysis set_clock_groups set_clock_latency set_clock_uncertainty set_disable_timing set_false_path
    set_input_delay set_input_jitter set_max_delay set_max_skew set_min_delay set_multicycle_path set_net_delay
    set_output_delay set_system_jitter set_time_format"""
_PLACEMENT = "add_cells_to_pblock create_pblock resize_pblock set_location_assignment"
_QUERIES = """all_clocks all_ffs all_inputs all_outputs all_registers current_design get_cells get_clocks get_keepers
    get_nets get_pblocks get_pins get_ports get_registers list"""
_ASSIGNMENTS = ("set_global_assignment", "set_instance_assignment")
COMMANDS = frozenset([*f"{_TIMING} {_PLACEMENT} {_QUERIES} set_property set expr".split(), *_ASSIGNMENTS])

# Other properties and assignments name files and scripts.
_PROPERTY = re.compile(
    r"PACKAGE_PIN|IOSTANDARD|LOC|BEL|DRIVE|SLEW|PULL(UP|DOWN|TYPE)|IOB|DIFF_TERM|CFGBVS|CONFIG_VOLTAGE|ASYNC_REG|KEEP|"
    r"DONT_TOUCH|KEEP_HIERARCHY|MAX_FANOUT|R[AO]M_STYLE|USE_DSP(48)?|SHREG_EXTRACT|SRL_STYLE|FSM_ENCODING|HD\.CLK_SRC|"
    r"CLOCK_DEDICATED_ROUTE|CLOCK_BUFFER_TYPE|CONTAIN_ROUTING|EXCLUDE_PLACEMENT|IS_SOFT|RETIMING_(FOR|BACK)WARD|"
    r"BLOCK_SYNTH\.\w+|BITSTREAM\.(GENERAL\.COMPRESS|CONFIG\.(CONFIGRATE|SPI_BUSWIDTH|UNUSEDPIN))",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(
    r"IO_STANDARD|CURRENT_STRENGTH_NEW|SLEW_RATE|WEAK_PULL_UP_RESISTOR|FAST_(IN|OUT)PUT_REGISTER|VIRTUAL_PIN|MAX_FANOUT|"
    r"GLOBAL_SIGNAL|PRESERVE_REGISTER|DONT_MERGE_REGISTER|OPTIMIZATION_(MODE|TECHNIQUE)|FITTER_EFFORT|"
    r"DSP_BLOCK_BALANCING|AUTO_(RAM|ROM|DSP|SHIFT_REGISTER)_RECOGNITION|STATE_MACHINE_PROCESSING|"
    r"ALLOW_REGISTER_(RETIMING|DUPLICATION|MERGING)|SYNCHRONIZER_IDENTIFICATION|(PLACEMENT|ROUTER)_EFFORT_MULTIPLIER|"
    r"PHYSICAL_SYNTHESIS_(COMBO_LOGIC|EFFORT|REGISTER_RETIMING|REGISTER_DUPLICATION)",
    re.IGNORECASE,
)
_INDEX = r"\[[\d*:]+\]|\\\[[\d*?:. ]+\\\]"
_BARE = re.compile(rf"(?:{_INDEX}|[\w*?/.:,|~=+@()-])+", re.ASCII)
_QUOTED = re.compile(rf"(?:{_INDEX}|[\w\s*?/.:,|~=+@()!&<>^%'-])*", re.ASCII)
_NUMBER = re.compile(r"-?(?:\d*+\.)?\d++")
_ARITHMETIC = re.compile(r"(?:[\d\s.+*/()-]|\$\w+\b(?![(:]))+", re.ASCII)
_RESERVED = re.compile(r"tcl_\w*|auto_\w*|env|arg[cv]0?|error\w*|quartus|mb_\w*")
_DEEPEST = 10
_NAME = re.compile(r"[^\s;\]]*", re.ASCII)
_ENCLOSED = re.compile(r'"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}')
_EXPRESSION = re.compile(r"[ \t]+(\{[^{}\n]*\}[ \t]*|[^{}\[\]\n;]*)")


def screen(source: Source) -> None:
    """Raises `ConstraintError` for the first thing in a constraint file that is not plain."""
    source.require_text()
    if control := re.search(r"[\x00-\x08\x0b-\x1f]", source.text):
        raise source.error(control.start(), "a control character")
    if source.suffix in KEYWORDS:
        _screen_statements(source)
    else:
        _Script(source).screen()


def _screen_statements(source: Source) -> None:
    """Refuses an unknown statement, or one that names a file. Otherwise these formats are only data."""
    for statement in statements(source, source.suffix):
        if statement.keyword.upper() not in KEYWORDS[source.suffix].split():
            raise ConstraintError(statement.place, f"the statement {statement.keyword[:80]}")
        if re.search(r"FILE\"?\s*=|\.\.[/\\]", statement.text, re.IGNORECASE):
            raise ConstraintError(statement.place, "a statement that names a file")


@dataclass(frozen=True)
class _Plain:
    """What is known of a word that has passed."""

    text: str
    # Its text is what stands in the file, and not the value of a variable or a command.
    literal: bool = True
    number: bool = False


class _Script:
    """Refuses all commands but those whose every word is plain, as it is written."""

    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text
        self._variables: dict[str, _Plain] = {}

    def screen(self) -> None:
        for command in Parser(self._source).commands():
            written = self._text[command.start : command.end]
            if not written.startswith("#"):
                self._command(command, 0)
            elif written.partition("\n")[0].rstrip().endswith("\\"):
                raise self._source.error(command.start, "a comment that goes on to the next line")

    def _command(self, command: Command, depth: int) -> _Plain:
        found = _NAME.match(self._text, command.start)
        name = found[0] if found else ""
        if name not in COMMANDS or depth > _DEEPEST:
            raise self._source.error(command.start, f"the command {name}"[:80])
        if name == "expr":
            return self._arithmetic(command, depth)
        self._check_words(name, [self._word(word, depth) for word in command.words[1:]], command.start)
        return _Plain("", literal=False)

    def _arithmetic(self, command: Command, depth: int) -> _Plain:
        """Passes only arithmetic on numbers, since `expr` runs what it finds in its variables."""
        text = self._text[command.words[0].end : command.end]
        plain = depth and _EXPRESSION.fullmatch(text) and _ARITHMETIC.fullmatch(text.strip().strip("{}"))
        if not plain or not all(self._variable(name, command.start).number for name in re.findall(r"\$(\w+)", text)):
            raise self._source.error(command.start, "an expr that is more than arithmetic on numbers")
        return _Plain("", literal=False, number=True)

    def _variable(self, name: str, at: int) -> _Plain:
        if name not in self._variables:
            raise self._source.error(at, f"the variable {name[:80]}, which this file does not set,")
        return _Plain("", literal=False, number=self._variables[name].number)

    def _word(self, word: Word, depth: int) -> _Plain:
        text = written = self._text[word.start : word.end]
        if re.fullmatch(r"\$(\w+|\{\w+\})", written):
            return self._variable(written.strip("${}"), word.start)
        if written.startswith("[") and len(word.parts) == 1 and isinstance(word.parts[0], Nested):
            return self._nested(word, word.parts[0].commands, depth)
        if _ENCLOSED.fullmatch(written):
            text = written[1:-1].replace("\\\n", " ")
            plain = _QUOTED.fullmatch(re.sub(r'[{}"]', " ", text))
        else:
            plain = not written.startswith("[") and _BARE.fullmatch(written)
        # A tool takes any start of an option's name for the option.
        redirects = text.lstrip().startswith((">", "<", "|")) or text in ("-fi", "-fil", "-file", "-append", "-tcl")
        if not plain or redirects:
            shown = written[:60] if written.isascii() else ascii(written[:60])
            raise self._source.error(word.start, f"the word {shown}")
        return _Plain(text, number=bool(_NUMBER.fullmatch(text)))

    def _nested(self, word: Word, commands: tuple[Command, ...], depth: int) -> _Plain:
        alone = len(commands) == 1 and commands[0].end == word.end - 1
        if not alone or self._text[word.start + 1 : commands[0].start].strip(" \t"):
            raise self._source.error(word.start, "a [ that holds anything but one command")
        return self._command(commands[0], depth + 1)

    def _check_words(self, command: str, words: list[_Plain], at: int) -> None:
        texts = [word.text for word in words]
        if command == "set":
            if len(words) != 2 or not re.fullmatch(r"[A-Za-z]\w*", texts[0]) or _RESERVED.fullmatch(texts[0]):
                raise self._source.error(at, "a `set` of anything but a plain variable")
            if words[1].text.startswith("-") and not words[1].number:
                raise self._source.error(at, "a variable that holds an option")
            self._variables[texts[0]] = words[1]
        elif command == "set_property":
            texts = [text for text in texts if text not in ("-quiet", "-verbose")]
            if texts[:1] == ["-dict"] and len(texts) == 3 and not re.search(r'[{}"]', texts[1]):
                self._check_names(texts[1].split()[::2] or [""], _PROPERTY, "property", at)
            else:
                self._check_names(texts[:1] if len(texts) == 3 else [" ".join(texts)], _PROPERTY, "property", at)
        elif command in _ASSIGNMENTS:
            names = [after for text, after in pairwise([*texts, ""]) if text.startswith("-n")]
            plain = names and all(word.literal for word in words)
            self._check_names(names if plain else [""], _ASSIGNMENT, "assignment", at)

    def _check_names(self, names: list[str], allowed: re.Pattern[str], what: str, at: int) -> None:
        for name in names:
            if not allowed.fullmatch(name):
                raise self._source.error(at, f"the {what} {name[:80] or 'without a plain name'}")
