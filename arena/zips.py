"""A zip is a folder: a path may lead through one, as `class.zip/ann/tree.yaml` does.

It is unpacked into a temporary folder, so that an entry finds the data files beside it.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from arena.errors import InputError
from arena.limits import MAX_ZIP_BYTES, MAX_ZIP_FILES

SHARED_AS = "ARENA_UNZIP_DIR"
"""The variable that tells worker processes where the zips are unpacked."""


@dataclass
class Quota:
    """What may still be unpacked. A zip and the zips within it share one."""

    files: int = MAX_ZIP_FILES
    size: int = MAX_ZIP_BYTES

    def spend(self, files: int, size: int) -> None:
        if files > self.files:
            raise InputError(f"it takes the zipped files past the limit of {MAX_ZIP_FILES:,}")
        if size > self.size:
            raise InputError(f"it takes the unpacked size past the limit of {MAX_ZIP_BYTES >> 20} MiB")
        self.files, self.size = self.files - files, self.size - size


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(on_disk(path))  # noqa: PTH113


def on_disk(path: Path) -> Path:
    """Where the file really is."""
    archive = next((parent for parent in path.parents if parent.suffix.lower() == ".zip"), None)
    if archive is None:
        return path
    return (unpacked(archive) if is_zip(archive) else on_disk(archive)) / path.relative_to(archive)


def unpacked(path: Path, quota: Quota | None = None) -> Path:
    """The folder that holds the zip's files."""
    file = on_disk(path).resolve()
    version = os.fsencode(f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}")
    folder = unzip_folder() / hashlib.sha256(version).hexdigest()[:16]
    if folder.exists() and quota is None:
        return folder
    try:
        with _open(file) as archive:
            members = archive.infolist()
            (quota or Quota()).spend(len(members), sum(member.file_size for member in members))
            if not folder.exists():
                _extract(archive, folder)
    except Exception as error:  # each method of compression has errors of its own
        raise InputError(f"the zip can't be unpacked: {error}", str(path)) from None
    return folder


@cache
def unzip_folder() -> Path:
    """It is made when it is first needed, and removed when the process that named it ends."""
    if SHARED_AS in os.environ:
        return Path(os.environ[SHARED_AS])
    folder = Path(tempfile.gettempdir(), f"arena-{uuid.uuid4().hex}")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _open(file: Path) -> ZipFile:
    # macOS writes names in UTF-8 without saying so.
    with suppress(UnicodeDecodeError):
        return ZipFile(file, metadata_encoding="utf-8")
    return ZipFile(file)


def _extract(archive: ZipFile, folder: Path) -> None:
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as unfinished:
        (files := Path(unfinished, "files")).mkdir()
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise InputError(f"{member.filename} needs a password")
            member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
            archive.extract(member, files)
        with suppress(OSError):  # another worker was quicker
            files.rename(folder)
