"""Nothing outside the games, the simulator and the art knows one game from another."""

import ast
import re
from pathlib import Path

import pytest

from device.games.catalog import DEFAULT_GAME, GAMES

ROOT = Path(__file__).parents[3]
MAY_KNOW = [ROOT / "device" / folder for folder in ("games", "sim", "decks/printable")]
OWN_MODULES = re.compile(r"device\.games\.(go_bananas|one_pile|first_slap)\b")
NAMES = {name for game in GAMES.values() for name in (game.name, game.wording.title)}
# The callout buttons' names are left out, since they are the panel's, and the formats'.
OWN_WORDS = {*NAMES, *DEFAULT_GAME.kinds, "sandwich"}


def sources(pattern):
    paths = [path for package in ("device", "vision") for path in (ROOT / package).rglob(pattern)]
    assert len(paths) > 20
    return [path for path in paths if not any(path.is_relative_to(folder) for folder in MAY_KNOW)]


def knowledge_in(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported = (f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for alias in node.names)
            found += filter(OWN_MODULES.match, imported)
        elif isinstance(node, ast.Constant) and node.value in OWN_WORDS:
            found.append(node.value)
    return found


@pytest.mark.parametrize(
    "source",
    [
        "from device.games.one_pile.games import SNAP",
        "from device.games import go_bananas",
        "import device.games.first_slap",
        "quick = setup.game == 'ratscrew'",
        "wild = kind == 'wild-gator'",
    ],
)
def test_the_search_finds_each_way_of_knowing_a_game(source):
    assert knowledge_in(source)


def test_no_other_module_imports_a_game_or_names_one():
    found = {str(path.relative_to(ROOT)): knowledge_in(path.read_text("utf-8")) for path in sources("*.py")}
    assert {path: words for path, words in found.items() if words} == {}


def test_the_page_names_no_game():
    quoted = re.compile(f"""["'`]({"|".join(map(re.escape, OWN_WORDS))})["'`]""")
    found = {path.name: quoted.findall(path.read_text("utf-8")) for path in sources("*.js")}
    assert {name: words for name, words in found.items() if words} == {}
