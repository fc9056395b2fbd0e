"""What a folder or a zip holds, less the litter, in the same order on every platform."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import zips
from arena.entries.names import shown
from arena.errors import InputError
from arena.files import split_suffix
from arena.limits import MAX_ZIP_DEPTH

SUFFIXES = (".yaml", ".yml", ".json", ".py")
LITTER = re.compile(r"(?is)(\.|~\$).*|__[^.]*|.*~|thumbs\.db|desktop\.ini|icon\r")
PAPERWORK = re.compile(
    r"(?i)readme([\W_].*)?|license|__.*|(notes|requirements)\.(txt|md)|.*\.(csv|xlsx)|index\.html|submission_metadata\.yml"
)
"""What a person or a course site puts beside the submissions."""
_UPLOADER = re.compile(r"\D+_\d{5,}(?=_\d{5,}_)|.+_attempt_[\d-]+")
"""How Canvas and Blackboard begin the name of each file that one student uploads."""


class Found(NamedTuple):
    """A file, an empty folder, or a folder or zip that can't be opened."""

    path: Path
    parts: tuple[str, ...]
    """Its path below the root."""
    is_file: bool = True
    is_generated: bool = False
    """Whether it is a virtual environment or a run."""
    problem: InputError | None = None

    @property
    def names(self) -> list[str]:
        """Its path, less the suffixes."""
        *folders, last = (re.sub(r"(?i)\.zip$", "", part) for part in self.parts)
        return [*folders, split_suffix(last)[0] if self.is_file else last]

    @property
    def owner(self) -> str:
        """Files that have one owner were handed in together."""
        uploader = _UPLOADER.match(self.names[0])
        return uploader[0] if uploader else self.names[0]

    @property
    def is_paperwork(self) -> bool:
        """Whether it is nobody's work. The arena's own output goes in `results`."""
        is_unowned = PAPERWORK.fullmatch(self.parts[0]) if self.is_file else self.is_generated
        return self.parts[0] == "results" or bool(len(self.parts) == 1 and is_unowned)

    @property
    def may_be_entry(self) -> bool:
        name = self.parts[-1]
        return self.is_file and split_suffix(name)[1] in SUFFIXES and not PAPERWORK.fullmatch(name)


def files_in(root: Path) -> list[Found]:
    return sorted(_walk(root, (), (), zips.Quota()), key=lambda found: found.parts)


def _walk(folder: Path, parts: tuple[str, ...], above: tuple[Path, ...], quota: zips.Quota) -> Iterator[Found]:
    """`above` has the real folders on the way here, since a link may lead back to one."""
    real = (zips.unpacked(folder, quota) if zips.is_zip(folder) else zips.on_disk(folder)).resolve()
    if real in above:
        return
    children = [child for child in sorted(real.iterdir(), key=str) if not LITTER.fullmatch(child.name)]
    # A virtual environment or a run may have been made in the submitter's own folder.
    if is_generated := bool(parts) and (real / "pyvenv.cfg" in children or _is_a_run(real)):
        children = [child for child in children if child.suffix in SUFFIXES and child.name != "run.json"]
    if parts and not children:
        yield Found(folder, parts, is_file=False, is_generated=is_generated)
    for child in children:
        found = Found(folder / child.name, (*parts, shown(child.name)))
        depth = sum(part.lower().endswith(".zip") for part in found.path.parts)
        try:
            # A submitter's folder may be a link, but one inside it could lead anywhere.
            is_folder = child.is_dir() and not (parts and child.is_symlink())
            if is_folder or (depth <= MAX_ZIP_DEPTH and zips.is_zip(found.path)):
                yield from _walk(found.path, found.parts, (*above, real), quota)
            elif child.is_file() or child.is_dir() or not child.exists():  # a broken link is a lost submission
                yield found
        except OSError as error:
            yield found._replace(is_file=False, problem=InputError(f"can't be read: {error.strerror}"))
        except InputError as error:
            yield found._replace(is_file=False, problem=error)


def _is_a_run(folder: Path) -> bool:
    with suppress(OSError), (folder / "run.json").open("rb") as manifest:
        return b'"format_version"' in manifest.read(100)
    return False
