"""Doxygen's input filter: prints a header as its users see it.

It leaves out the namespace detail, private members, and the outer namespace, which all names have.
Spans, buffers and streams get most of their members from base classes in detail, so those members
are shown as their own.
"""

import re
import sys
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include/gpuferry"
BASES = {
    "span_base": "span.hpp",
    "basic_stream": "stream.hpp",
    "basic_buffer": "detail/api/basic_buffer.hpp",
}
DETAIL = re.compile(r"^namespace ((?:\w+::)?detail\S*) \{$.*?^\}  // namespace \1$", re.M | re.S)
EXPORTED = re.compile(r"^using detail::adl_barrier::(\w+);$", re.M)
DERIVED = re.compile(
    rf"^class (\w+) : public [\w:]*?({'|'.join(BASES)})<[^{{]*(.*?)^\}};", re.M | re.S
)
UNSEEN = (
    r"^(\}  // )?namespace (GPUFERRY_NAMESPACE|gpuferry)( \{)?$|GPUFERRY_NAMESPACE::",
    r"^ private:$(?s:.*?)(?=^ public:$|^\};$)",
    r"^ +using (span_base<|base =).*$",
    # Definitions of what is declared in detail or std, and overloads that only explain an error.
    r"^(///.*\n)*inline \w+ detail::\w+\(.*\}$",
    r"^template <.*>\nvoid detail::(?s:.*?)^\}$",
    r"^template <.*>\n.* std::ranges::enable_.*$",
    r"^GPUFERRY_DETAIL_HINT\((?s:.*?)\);$",
    # Parts of signatures that a caller never writes.
    r"GPUFERRY_DETAIL_HOST_DEVICE |\[\[nodiscard\]\] (inline )?|^inline ",
    r"^ *template <detail::null_stream Null = \w+>$|,\s+detail::null_stream Null = \w+",
)


def definition_of(name: str, text: str) -> str:
    """Of a class template, with its comment."""
    start = rf"^(?:///[^\n]*\n)*template <[^\n]*>\nclass (?:\w+::)?{name} .*?^\}};"
    return re.findall(start, text, re.M | re.S)[0]


def with_inherited_members(derived: re.Match[str]) -> str:
    name, base, body = derived.groups()
    whole = definition_of(base, (HEADERS / BASES[base]).read_text())
    members = re.findall(r"^ public:$.*?(?=^ (?:protected|private):$)", whole, re.M | re.S)[0]
    return f"class {name} {body}{members.replace(base, name)}}};"


def main() -> None:
    whole = Path(sys.argv[1]).read_text()
    text = EXPORTED.sub(lambda used: definition_of(used[1], whole), DETAIL.sub("", whole))
    text = DERIVED.sub(with_inherited_members, text)
    for pattern in UNSEEN:
        text = re.sub(pattern, "", text, flags=re.M)
    print(text)


if __name__ == "__main__":
    main()
