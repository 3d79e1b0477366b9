"""What is said at a club's event."""

from enum import StrEnum


class Club(StrEnum):
    NEXT_HEAT = "The next heat is for"
    LAST_HEAT = "The last heat is for"
    THE_FINAL = "The heats are over. The final is for"
    CHAMPION = "Our champion is"
    CHAMPIONS = "Our champions are"
    WELL_PLAYED = "Well played, everyone!"
    FRIENDLY = "This game is a friendly, with no points."
