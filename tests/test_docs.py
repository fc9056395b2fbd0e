"""Runs the examples of each page, top to bottom, in one empty folder."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
FILE_NAME = re.compile(r"# ([\w/]+\.(?:py|yaml|txt))\n")
PROMISED_OUTPUT = re.compile(r"^\s*print\(.*\)  # (.*)$", re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, write, cli, capsys):
    names = {"__name__": "__main__"}
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name := FILE_NAME.match(text):
            write(name[1], text[name.end() :] if language == "text" else text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
            printed = iter(capsys.readouterr().out.splitlines())
            assert all(line in printed for line in PROMISED_OUTPUT.findall(text)), text
        elif language == "sh":
            for line in re.findall(r"^arena (.*)", text.replace("\\\n", ""), re.MULTILINE):
                result = cli(*shlex.split(line, comments=True))
                assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / (file or page.name)
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", BLOCK.sub("", target.read_text(encoding="utf-8")), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_tables_are_current():
    reference = runpy.run_path(ROOT / "docs" / "reference.py")
    for page in reference["PAGES"]:
        assert page.read_text(encoding="utf-8") == reference["filled"](page), "run `make docs`"


def test_every_flag_is_in_the_command_reference():
    from arena.cli import main

    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name in main.list_commands(None):
        options = [option for option in main.get_command(None, name).params if not getattr(option, "hidden", True)]
        assert f"arena {name}" in page
        assert [
            option.opts for option in options if not any(flag in page for flag in option.opts + option.secondary_opts)
        ] == []


def test_the_readme_shows_what_its_first_example_prints(write, cli):
    (_, tree), (_, command), (_, shown) = BLOCK.findall(PAGES[0].read_text(encoding="utf-8"))[:3]
    write("nose.yaml", tree)
    assert " ".join(shown.split()) in " ".join(cli(*shlex.split(command)[1:]).stdout.split())
