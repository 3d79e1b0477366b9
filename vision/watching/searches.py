"""When a pile whose top card is not known is searched by the taught art. That is dear, so it gets ever rarer."""

from vision.time import MS

FIRST_NS, RAREST_NS = 150 * MS, 1_000 * MS
PLACES = 3  # In a round of searches, one in each look.


class Searches:
    def __init__(self, at_ns: int) -> None:
        self.due_ns, self.rounds, self._turn = at_ns, 0, 0
        self.none_yet = True  # Since the watcher began.

    def begin_again(self, at_ns: int) -> None:
        self.due_ns, self.rounds, self._turn = at_ns + FIRST_NS, 0, 0

    def take(self, at_ns: int, places: int, touched: bool) -> int:
        """Which of so many places to search now. If a hand is at the pile, that is the likelier reason: one will do."""
        turn, self._turn, self.none_yet = min(self._turn, places - 1), self._turn + 1, False
        if touched or self._turn >= min(places, PLACES):
            self._turn, self.rounds = 0, self.rounds + (not touched)
            self.due_ns = at_ns + min(RAREST_NS, FIRST_NS * (2 * touched + self.rounds))
        return turn
