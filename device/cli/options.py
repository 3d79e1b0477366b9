"""Options that several commands share."""

from typing import Annotated

import typer

Deck = Annotated[str, typer.Option("--deck", metavar="NAME", help="The deck, as named when it was taught.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
Logged = Annotated[bool, typer.Option("--log", help="Keep this game in the log, marked as not played at a table.")]
