"""A club that plays by the rota, or holds an event, on a real log."""

import random
from datetime import date, timedelta
from itertools import pairwise

from device.games.catalog import GAMES
from device.records.club import event_store, results
from device.records.club.rota import rota
from device.settings.config import Config, Person
from tests.device.records.games import save

TWELVE = ["Ada", "Ben", "Cy", "Dee", "Élodie", "Finn", "Gus", "Hana", "Ivy", "Jo", "Kit", "Zed"]


def children(count):
    return [f"Child {number}" for number in range(count)]


def roster_of(names, away=()):
    return Config(people=[Person(name=name, away=name in away) for name in names], seats=[{}] * 6)


def enter(log, names, places=None, days_ago=0, game="go-bananas"):
    """Without `places`, they finish in the order given. Gives the game's number."""
    logged = results.entered(GAMES[game], names, date.today() - timedelta(days_ago))
    number = save(log, logged.setup, [], logged.source, started=logged.started)
    log.revise(results.settled(log.game(number), None, places or range(1, len(names) + 1)))
    return number


def by_the_rota(log, config, seats, games):
    tables = []
    for _ in range(games):
        tables.append(list(rota(log, config, range(1, seats + 1)).next.values()))
        enter(log, tables[-1])
    return tables


def others_met(tables, name):
    return len({other for table in tables if name in table for other in table} - {name})


def longest_wait(tables, name):
    turns = [-1, *(number for number, table in enumerate(tables) if name in table), len(tables)]
    return max(later - sooner - 1 for sooner, later in pairwise(turns))


class Afternoon:
    """An event, kept up after each step as the loop keeps it."""

    def __init__(self, log, names, seats=4, games_each=3):
        random.seed(1)  # For the lot.
        self.log, self.config = log, roster_of(names)
        with log.transaction():
            self.id = event_store.begin(log, "Spring cup", "go-bananas", list(range(1, seats + 1)), games_each)
        self.here(names)

    @property
    def event(self):
        with self.log.transaction():
            event_store.keep_up(self.log, self.config)
        return event_store.read(self.log, self.id)

    def here(self, names):
        with self.log.transaction():
            event_store.set_here(self.log, self.id, names)
        return self.event

    def play(self, order=None):
        """The called game. They finish as `order` sorts them."""
        return enter(self.log, sorted(self.event.call.players, key=order))

    def play_heats(self, order=None):
        while not self.event.call.final:
            self.play(order)
        return self.event
