"""How fair, mixed and quick the rota is, at every size of club. Exits with 1 if it is unfair or slow.

python -m tests.benchmarks.rota
"""

import os
import sys
import time
from collections import Counter
from itertools import chain, product
from math import ceil
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from device.records.club.rota import RECENT_GAMES, rota
from device.settings.config import MOST_PEOPLE
from tests.device.records.club import TWELVE, by_the_rota, children, enter, longest_wait, others_met, roster_of
from tests.device.records.games import writable

ROUNDS, HISTORIES = 4, 200
BUDGET_MS = 65  # A second, on a Pi 4 that is 15 times slower.


def on_a_new_log(measure, *arguments):
    with TemporaryDirectory() as os.environ["SLAPREF_HOME"], writable() as log:
        return measure(log, *arguments)


def twelve(log, chance):
    for days_ago in sorted(chance.choices([1, 7, 14], k=chance.randrange(40)), reverse=True):
        enter(log, chance.sample(TWELVE, chance.randint(2, 6)), days_ago=days_ago)
    tables = by_the_rota(log, roster_of(chance.sample(TWELVE, 12)), 4, 12)
    return min(others_met(tables, name) for name in TWELVE) if set(Counter(chain(*tables)).values()) == {4} else 0


def size(log, people, seats):
    """The widest gap in games, the games waited beyond the limit, and the least share of others that anyone met."""
    names = children(people)
    tables = by_the_rota(log, roster_of(names), seats, ceil(ROUNDS * people / seats))
    games = Counter(chain(*tables))
    met = min(others_met(tables, name) / min(people - 1, games[name] * (seats - 1)) for name in names)
    overdue = max(longest_wait(tables, name) for name in names) - int(1.25 * people / seats)
    return max(games.values()) - min(games.values()), overdue, met


def slowest_ms(log, people):
    names, chance, times = children(people), Random(0), []
    for _ in range(RECENT_GAMES):
        enter(log, chance.sample(names, 6))
    config = roster_of(names)
    for _ in range(20):
        began = time.process_time()
        table = list(rota(log, config, range(1, 7)).next.values())
        times.append(1000 * (time.process_time() - began))
        enter(log, table)
    return max(times)


def main():
    met = Counter(on_a_new_log(twelve, Random(seed)) for seed in range(HISTORIES))
    print(f"Twelve on four seats, after {HISTORIES} histories. The fewest others met: {dict(sorted(met.items()))}")
    sizes = [(people, seats) for people, seats in product(range(5, 31), range(2, 7)) if people > seats]
    gaps, overdue, shares = zip(*(on_a_new_log(size, *club) for club in sizes), strict=True)
    print(f"{len(sizes)} sizes. Widest gap in games: {max(gaps)}. Longest wait beyond 1.25 rounds: {max(overdue)}")
    print(f"The least mixed person met {median(shares):.0%} of all they could, and at worst {min(shares):.0%}")
    times = {people: round(on_a_new_log(slowest_ms, people)) for people in (18, 30, MOST_PEOPLE)}
    print(f"The slowest choice on six seats, in ms, by the size of the roster: {times}")
    return min(met) < 8 or max(gaps) > 1 or max(overdue) > 0 or min(shares) < 2 / 3 or max(times.values()) > BUDGET_MS


if __name__ == "__main__":
    sys.exit(main())
