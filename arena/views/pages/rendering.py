"""Pages: each is one file that needs no network, and on which users' text stays text.

A template extends `base.html`, and fills its blocks `body`, `style` and `script`. `player.js` gives an animation its
controls. Pass data to a script with Jinja's `tojson`.
"""

import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from arena.store.atomic import writing
from arena.text import counted, printable
from arena.version import VERSION
from arena.views.wording import without_folders


class Templates:
    def __init__(self, *helpers: Callable[..., object]) -> None:
        """A template may use each helper by its name, as a function or as a filter."""
        self._environment = Environment(
            loader=PackageLoader("arena.views.pages"),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=lambda value: value if isinstance(value, Markup) else printable(value),
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        named = {helper.__name__: helper for helper in (counted, prose, without_folders, *helpers)}
        self._environment.globals.update(named, version=VERSION)
        self._environment.filters.update(named)
        self._environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}

    def render(self, template: str, **context: object) -> str:
        return self._environment.get_template(template).render(context)

    def write_page(self, path: Path, template: str, *, title: str, **context: object) -> Path:
        page = self.render(template, title=title, **context)
        with writing(path) as unfinished:
            unfinished.write_text(page, encoding="utf-8")
        return path


def prose(text: str) -> Markup:
    """A description or message, with flags and what it has in backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`|(?<= )(--[a-z][a-z-]+)", r"<code>\1\2</code>", str(escape(printable(text)))))


_PLAIN = Templates()
render, write_page = _PLAIN.render, _PLAIN.write_page
