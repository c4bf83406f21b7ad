"""What the manual names exists: pages, headings, files, commands, options and settings. Its sweeps expand."""

import re
import shlex

import pytest
import yaml

from montbench.cli.commands import COMMANDS, load
from montbench.jobs.spec.sweep import expand_sweep
from montbench.service.settings import Settings
from support.data import ROOT
from support.manual import PAGES, blocks, prose, shell_lines

each_page = pytest.mark.parametrize("page", PAGES)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_and_files(page):
    text = prose(PAGES[page])
    for link in re.findall(r"\]\(([^):]+)\)", text):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / (name or page)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    folders = "|".join(
        ("benchmarks", "cli", "client", "dashboards", "docs", "hdl", "jobs", "service", "tests", "workers")
    )
    named = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w./-]+\w(?![\w*])", "\n".join([text, *shell_lines(page)]))
    assert [path for path in named if not (ROOT / path).exists()] == []


@each_page
def test_commands_have_the_options_that_they_are_given(page):
    text = "\n".join([*shell_lines(page), *re.findall(r"`(montbench [^`]*)`", prose(PAGES[page]))])
    for call in re.findall(r"montbench ([a-z][^|&#\n]*)", text):
        name, *words = shlex.split(call.replace("[", "").replace("]", ""))
        command = load(name)
        if words and hasattr(command, "commands"):
            command = command.commands[words[0]]
        known = {option for parameter in command.params for option in parameter.opts}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= known, call


def test_every_page_command_and_setting_is_listed():
    everything = "".join(map(prose, PAGES.values()))

    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in prose(PAGES["README.md"])] == []
    assert [name for name in COMMANDS if f"`{name}" not in prose(PAGES["commands.md"])] == []
    assert [name for name in Settings.model_fields if f"{name.upper()}`" not in everything] == []


def test_the_sweeps_expand():
    # One that merges an anchor is a piece of another file.
    documents = [yaml.safe_load(block) for page in PAGES for block in blocks(page, "yaml") if "<<: *" not in block]
    sweeps = [one for one in documents if isinstance(one, dict) and one.keys() & {"algorithm", "design", "matrix"}]

    assert len(sweeps) > 5
    assert all(expand_sweep(sweep).jobs for sweep in sweeps)
