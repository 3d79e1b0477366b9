"""Choosing the next table, for the rota and for an event's heats: fair about turns and waiting, and well mixed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations, product

TABLES_AHEAD = 3  # These are planned together, so that the last of a round is not just whoever is left over.
FADING = 0.8  # What is left of a meeting's weight after everyone has had another turn.
MET_AGAIN = 0.3  # What is left of it once the two meet again.
EARLIER_DAY = 0.1  # The weight of a meeting on an earlier day.
WAITING = 0.02  # The cost of a wait, squared: enough to choose between plans that mix equally well.
PATIENCE = 1.25  # The longest wait, in rounds. With no slack at all, the same tables would come round for ever.
OVERDUE = 100  # The cost of a longer one, which is more than any mixing gains.
LEAST_GAIN = 1e-9  # Anything less is rounding.

Table = tuple[str, ...]


def in_turn(turns: Mapping[str, int], games: Sequence[Collection[str]], seats: int, earlier: int = 0) -> list[str]:
    """Everyone in `turns`, in the order in which they should play. The first `seats` of them are the next table.

    Those who have had fewer turns always go first. `games` are the players of each so far, the oldest first, and
    the first `earlier` of them were on earlier days. It uses no chance, so every screen gets the same answer.
    """
    last_played = {name: number for number, players in enumerate(games, 1) for name in players}
    waits = {name: len(games) - last_played.get(name, 0) for name in turns}
    queue = sorted(turns, key=lambda name: (turns[name], -waits[name]))
    soon, round_games = queue[: TABLES_AHEAD * seats], max(1, len(queue) / seats)
    met = _meetings(set(soon), games, round_games, earlier)

    @cache
    def cost(games_ahead: int, table: Table) -> float:
        """Each person's share is squared, so that nobody bears all the repeats or all the waiting."""
        total = 0.0
        for name in table:
            wait = waits[name] + games_ahead
            total += sum(met[name][other] for other in table) ** 2
            total += WAITING * wait**2 / round_games + OVERDUE * max(0, wait - int(PATIENCE * round_games)) ** 2
        return total

    def plan_cost(plan: list[Table]) -> float:
        return sum(cost(games_ahead, table) for games_ahead, table in enumerate(plan))

    plan = [tuple(soon[first : first + seats]) for first in range(0, len(soon), seats)]
    while plan_cost(better := min(_swaps(plan, turns), key=plan_cost, default=plan)) < plan_cost(plan) - LEAST_GAIN:
        plan = better
    return [name for table in plan for name in table] + queue[len(soon) :]


def _meetings(
    people: set[str], games: Sequence[Collection[str]], round_games: float, earlier: int
) -> dict[str, dict[str, float]]:
    """How much each two have seen of each other lately."""
    met: dict[str, dict[str, float]] = {name: defaultdict(float) for name in people}
    for number, players in enumerate(games):
        weight = FADING ** ((len(games) - number) / round_games) * (EARLIER_DAY if number < earlier else 1)
        for one, other in permutations(people.intersection(players), 2):
            met[one][other] = weight + MET_AGAIN * met[one][other]
    return met


def _swaps(plan: list[Table], turns: Mapping[str, int]) -> Iterator[list[Table]]:
    """Each plan in which two people who have had as many turns change tables."""
    for first, second in combinations(plan, 2):
        for one, other in product(first, second):
            if turns[one] == turns[other]:
                swapped = {one: other, other: one}
                yield [tuple(swapped.get(name, name) for name in table) for table in plan]
