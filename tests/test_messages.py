"""Almost any message may reach a phone, which cannot run a command."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = re.compile(r"`(slapref|pip|make)\b|\bsudo\b|(?<![\w-])--[a-z]")
# No route or problem of the page's comes to these.
ONLY_FOR_COMMANDS = (
    "device/cli/",
    "device/bench/",
    "device/decks/sources.py",  # Its messages are about a folder of photos.
    "device/records/log/file.py",  # A second Slapref stops before it has a page.
    "device/records/log/restoring.py",
    "device/records/recordings/",
    "device/settings/example_config.py",
    "device/speech/render",
)


def messages(source):
    """Every string, each f-string whole, but for docstrings and the cures that only commands print."""
    nodes, left_out = list(ast.walk(ast.parse(source))), set()
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            left_out.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            left_out.update(node.values)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "at_a_terminal":
            left_out.update(node.args)
    texts = (
        ast.unparse(node) for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr) and node not in left_out
    )
    return [text for text in texts if " " in text]


def unfit_for_a_phone(source):
    return [text for text in messages(source) if COMMAND.search(text) and "in a terminal" not in text.lower()]


def test_a_message_that_names_a_command_says_that_it_is_for_a_terminal():
    files = [path.relative_to(ROOT).as_posix() for part in ("device", "vision") for path in (ROOT / part).rglob("*.py")]
    found = {
        file: unfit_for_a_phone((ROOT / file).read_text(encoding="utf-8"))
        for file in files
        if not file.startswith(ONLY_FOR_COMMANDS)
    }
    assert {file: texts for file, texts in found.items() if texts} == {}


def test_the_check_finds_commands_and_flags():
    bad = ['f"No game {n}: `slapref history` lists them."', '"Teach it with --replace."', '"Run sudo apt install it."']
    good = ['"In a terminal, run `sudo reboot`."', 'error.at_a_terminal("`slapref history` lists them.")']
    assert [bool(unfit_for_a_phone(f"x = {source}")) for source in bad + good] == [True] * 3 + [False] * 2
