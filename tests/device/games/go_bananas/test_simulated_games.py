"""A few of the benchmark's games: the referee against the simulator's own scorekeeper."""

import pytest
import typer

from tests.benchmarks import many_games


@pytest.mark.parametrize("seed", [*range(50), 125, 168, 255, 678, 2144, 3258, 3429])
def test_the_referee_agrees_with_the_players_on_every_ruling(seed):
    script, lines = many_games.referee_game(seed)
    assert script.disagreement(lines) is None
    assert lines[-1]["type"] == "result"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda lines: lines[:-1],
        lambda lines: [*lines, lines[-1]],
        lambda lines: [*lines[:-1], lines[-1] | {"winners": []}],
    ],
)
def test_the_benchmark_fails_on_a_ruling_missing_extra_or_wrong(spoil, monkeypatch):
    script, lines = many_games.referee_game(0)
    monkeypatch.setattr(many_games, "referee_game", lambda seed: (script, spoil(lines)))
    with pytest.raises(typer.Exit) as stopped:
        many_games.main(games=1)
    assert stopped.value.exit_code == 1
