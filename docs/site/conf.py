"""Sphinx's settings, for the sources that assemble.py lays out."""

import sys
from pathlib import Path

from sphinx.application import Sphinx

root = Path(__file__).parents[2]
sys.path.insert(0, str(root / "python"))

project = html_title = "gpuferry"
extensions = ["myst_parser", "breathe", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = False
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["tables.css"]
html_search_scorer = str(root / "docs/site/scorer.js")
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 90

myst_heading_anchors = 4

breathe_projects = {"gpuferry": str(root / "build/docs/xml")}
breathe_default_project = "gpuferry"
breathe_show_include = False
# Breathe leaves requires-clauses out, so overloads that differ only in those look alike.
suppress_warnings = ["duplicate_declaration.cpp"]

default_role = "literal"
autodoc_mock_imports = ["gpuferry._native", "mpi4py"]
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True

# Users get these from a call, and never construct them.
RETURNED = (
    "CompressedArray",
    "CompressedModule",
    "DeviceArray",
    "PreparedExchange",
    "Prefetcher",
    "Request",
)


def hide_constructor(_: Sphinx, kind: str, name: str, *rest: object) -> tuple[str, None] | None:
    return ("", None) if kind == "class" and name.rpartition(".")[2] in RETURNED else None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", hide_constructor)
