"""Pages: each is one file that needs no network, and on which users' text stays text.

A template extends `base.html`, and fills its blocks `body`, `style` and `script`. `player.js` gives an animation its
controls. Pass data to a script with Jinja's `tojson`.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from arena.store.atomic import writing
from arena.text import counted, printable
from arena.version import VERSION
from arena.views.wording import without_folders


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def write_page(path: Path, template: str, *, title: str, **context: Any) -> Path:
    page = render(template, title=title, **context)
    with writing(path) as unfinished:
        unfinished.write_text(page, encoding="utf-8")
    return path


def prose(text: str) -> Markup:
    """A description or message, with what it has in backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("arena.views.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(version=VERSION, counted=counted)
    environment.filters.update(prose=prose, without_folders=without_folders)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
