"""Lays out the site's sources in build/docs/source: the manual, the reference, and linked files.

The manual links to files of the repository, so that it also works without the site. Here a link to
a public header or to the Python package leads to its reference instead.
"""

import re
import shutil
import sys
import xml.etree.ElementTree as xml
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "build/docs/source"
XML = ROOT / "build/docs/xml"
INCLUDE = ROOT / "include"
HEADERS = sorted(
    header for header in INCLUDE.rglob("*.h*") if "detail" not in header.relative_to(INCLUDE).parts
)
LINK = re.compile(r"^```.*?^```$|(?<!!)\[([^\]]+)\]\((?!https?:)([^)#]+)(#[^)]*)?\)", re.M | re.S)
INTRODUCTIONS = {
    "cpp": "Every name is in the namespace `gpuferry`. Start at :doc:`gpuferry/gpuferry.hpp`. "
    "Names with `detail::` in signatures are internal; the text says what each argument takes.",
    "c": "Include these as `<gpuferry/gpuferry.h>` and `<gpuferry/gpuferry_mpi.h>`.",
}
PARTS = "brief", "detailed"
LANGUAGES = {".py": "python", ".c": "c", ".cu": "cuda", ".f90": "fortran", ".cpp": "cpp"}


def write(name: str, text: str) -> None:
    (SOURCE / name).parent.mkdir(parents=True, exist_ok=True)
    (SOURCE / name).write_text(text)


def titled(title: str, body: str) -> str:
    return f"{title}\n{'=' * len(title)}\n\n{body}\n"


def page_of(header: Path) -> str:
    return f"reference/{header.relative_to(INCLUDE)}"


def link_in_site(page: Path, link: re.Match[str]) -> str:
    text, file, anchor = link.groups()
    if file is None:  # A block of code.
        return link[0]
    target = (page.parent / file).resolve()
    name = target.relative_to(ROOT)
    if target.suffix == ".md":
        return f"[{text}](/{'index.md' if target.name == 'README.md' else name}{anchor or ''})"
    if target in HEADERS:
        return f"[{text}](/{page_of(target)}.rst)"
    if target.parent == ROOT / "python/gpuferry":
        module = "gpuferry.mpi" if target.stem == "mpi" else "gpuferry"
        member = re.sub(r"^(gf|gpuferry)(\.mpi)?\.?|\(.*", "", text.strip("`"))
        is_name = text.startswith("`") and member
        return f"[{text}](#{module}.{member})" if is_name else f"[{text}](#{module})"
    language = LANGUAGES.get(target.suffix, "cpp" if target.suffix == ".hpp" else "text")
    listing = f".. literalinclude:: /../../../{name}\n   :language: {language}"
    write(f"files/{name}.rst", ":orphan:\n\n" + titled(str(name), listing))
    return f"[{text}](/files/{name}.rst)"


def with_site_links(page: Path) -> str:
    return LINK.sub(lambda link: link_in_site(page, link), page.read_text())


def write_manual() -> None:
    contents = Path(__file__).with_name("contents.md").read_text()
    write("index.md", f"{with_site_links(ROOT / 'README.md')}\n{contents}")
    for page in ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md"):
        write(str(page.relative_to(ROOT)), with_site_links(page))
    for chart in ROOT.glob("docs/*.svg"):
        shutil.copy(chart, SOURCE / "docs")


def depth_of(header: Path) -> int:
    """The level of its classes in a table of contents. MPI and IPC have namespaces of their own."""
    return 3 if re.match(r"gpuferry/(mpi|ipc)\b", str(header.relative_to(INCLUDE))) else 2


def concepts_in(header: Path) -> Iterator[str]:
    for file in sorted(XML.glob("concept*.xml")):
        concept = xml.parse(file)
        if concept.find(f".//location[@file='{header.relative_to(INCLUDE)}']") is not None:
            yield concept.findtext(".//compoundname", "")


def write_reference() -> None:
    for header in HEADERS:
        title = str(header.relative_to(INCLUDE / "gpuferry"))
        parts = [f".. doxygenfile:: {header.name}"]  # It leaves the concepts out.
        parts += (f".. doxygenconcept:: {name}" for name in concepts_in(header))
        write(f"{page_of(header)}.rst", titled(title, "\n\n".join(parts)))
    for page, title, suffix in ("cpp", "C++", ".hpp"), ("c", "C", ".h"):
        contents = INTRODUCTIONS[page]
        for depth in 2, 3:
            chosen = (each for each in HEADERS if each.suffix == suffix and depth_of(each) == depth)
            entries = "".join(f"\n   /{page_of(each)}" for each in chosen)
            contents += f"\n\n.. toctree::\n   :maxdepth: {depth}\n{entries}"
        write(f"reference/{page}.rst", titled(title, contents))
    modules = "gpuferry", "gpuferry.mpi"
    for module in modules:
        members = f".. automodule:: {module}\n   :members:\n   :special-members: __call__"
        if module == "gpuferry":
            members += "\n\n.. autoclass:: gpuferry._prefetch.Prefetcher"
        write(f"reference/{module}.rst", titled(module, members))
    entries = "".join(f"\n   {module}" for module in modules)
    write("reference/python.rst", titled("Python", f".. toctree::\n   :maxdepth: 2\n{entries}"))


def undocumented() -> Iterator[str]:
    """The headers, classes and names in a namespace that have no comment on any overload."""
    is_documented: dict[str, bool] = {}
    for file in XML.glob("*.xml"):
        for compound in xml.parse(file).iterfind("compounddef"):
            kind, scope = compound.get("kind"), compound.findtext("compoundname", "")
            found = [] if kind in ("dir", "namespace") else [(scope.partition("<")[0], compound)]
            if kind in ("file", "namespace"):
                members = compound.iter("memberdef")
                found += [(f"{scope}::{each.findtext('name')}", each) for each in members]
            for name, each in found:
                has_text = any(each.find(f"{part}description/para") is not None for part in PARTS)
                is_documented[name] = is_documented.get(name, False) or has_text
    return (
        name for name, has_text in is_documented.items() if not has_text and "operator" not in name
    )


def main() -> None:
    shutil.rmtree(SOURCE, ignore_errors=True)
    write_manual()
    write_reference()
    if names := sorted(undocumented()):
        sys.exit(f"These have no comment: {', '.join(names)}")


if __name__ == "__main__":
    main()
