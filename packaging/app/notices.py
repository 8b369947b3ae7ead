"""The third-party notices, from the files that are really bundled."""

import json
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

from contents import Entry, is_from_a_wheel

from phototagger.features.siglip.checkpoint import REPOSITORY, REVISION

NAME = "THIRD-PARTY-NOTICES.txt"
Section = tuple[str, str]

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.I)
_COMMON = Path("/usr/share/common-licenses")
# Some wheels name these licences without holding their texts, which others must then supply.
_FULL_TEXTS = (
    "Apache License Version 2.0, January 2004",
    "GNU LESSER GENERAL PUBLIC LICENSE Version 2.1",
    "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
    "GNU GENERAL PUBLIC LICENSE Version 3",
)


def write(path: Path, others: Sequence[Entry], binaries: Sequence[Entry]) -> None:
    sources = {Path(source) for _, source, _ in (*others, *binaries) if source}
    wheels = sorted(filter(lambda d: _is_bundled(d, sources), distributions()), key=_title)
    sections = [_python(), *map(_wheel, wheels), *_system_libraries(binaries)]
    preface = Path(__file__).with_name("notices-preface.txt").read_text("utf-8")
    text = preface.format(repository=REPOSITORY, revision=REVISION)
    text += "".join(f"  {title}\n" for title, _ in sections)
    text += "".join(f"\n\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{body}" for title, body in sections)
    flowing = " ".join(text.split())
    if absent := [heading for heading in _FULL_TEXTS if heading not in flowing]:
        raise SystemExit(f"The notices lack the text of: {'; '.join(absent)}")
    path.write_text(text, "utf-8")


def _is_bundled(wheel: Distribution, sources: set[Path]) -> bool:
    # PyInstaller's own part is the program that starts Python, which is not among the sources.
    return wheel.name.lower() == "pyinstaller" or (
        wheel.name != "phototagger" and any(file.locate() in sources for file in wheel.files or ())
    )


def _title(wheel: Distribution) -> str:
    return f"{wheel.name.lower()} {wheel.version}"


def _wheel(wheel: Distribution) -> Section:
    files = [Path(file.locate()) for file in wheel.files or ()]
    licence = wheel.metadata["License-Expression"] or wheel.metadata["License"] or ""
    parts = [_origin(wheel)]
    parts += [f"Licence: {licence}"] if 0 < len(licence) < 200 else []
    texts = [
        _read(file)
        for file in files
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc")
    ]
    # Tools for Rust list the crates inside a wheel in a file of this name.
    texts += [_crates(file) for file in files if file.name.endswith(".cyclonedx.json")]
    if not (licence or texts):
        raise SystemExit(f"{wheel.name} states no licence.")
    return _title(wheel), "\n\n".join([*parts, *dict.fromkeys(texts)])


def _origin(wheel: Distribution) -> str:
    """Where its makers say that it, and its source, can be found."""
    fields = ("Home-page", "Project-URL")
    links = [link for field in fields for link in wheel.metadata.get_all(field, ())]
    return "\n".join([f"The Python package {wheel.name} {wheel.version}", *links])


def _crates(path: Path) -> str:
    lines = ["It is built from:"]
    for crate in json.loads(path.read_bytes())["components"]:
        licences = ", ".join(entry.get("expression", "") for entry in crate.get("licenses", ()))
        lines.append(f"  {crate['name']} {crate['version']}: {licences}")
    return "\n".join(lines)


def _python() -> Section:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    licence = next(path for place in places if (path := place / "LICENSE.txt").exists())
    return f"Python {platform.python_version()}", _read(licence)


def _system_libraries(binaries: Sequence[Entry]) -> Iterator[Section]:
    """On Windows and macOS they come with Python, whose own notice covers them."""
    if sys.platform != "linux":
        return
    packages = {
        _debian_package(Path(source))
        for name, source, kind in binaries
        if kind == "BINARY" and not is_from_a_wheel(source) and not name.startswith("libpython")
    }
    cited = {"MPL-2.0"}  # By certifi.
    for package in sorted(packages):
        text = _read(Path("/usr/share/doc", package, "copyright"))
        cited.update(re.findall(rf"{_COMMON}/([\w.-]*\w)", text))
        version = _dpkg("--show", "--showformat=${Version}\n", package).split()[0]
        yield f"{package} {version}", text
    for name in sorted(cited):
        yield f"The text of {_COMMON / name}", _read(_COMMON / name)


def _debian_package(library: Path) -> str:
    # dpkg may know it under /lib or under /usr/lib.
    real = library.resolve()
    return _dpkg("--search", f"*/{real.parent.name}/{real.name}").partition(":")[0]


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
