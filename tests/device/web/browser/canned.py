"""States that would take a long game to reach, handed straight to the page in place of its event stream."""

FAKE_STREAM = """window.EventSource = class extends EventTarget {
  constructor() { super(); window.stream = this; }
  close() {}
};
setInterval(() => window.stream?.dispatchEvent(new MessageEvent("ping", { data: "{}" })), 2000);"""
COLOURS = ("green", "yellow", "purple", "orange", "white", "pink")
NAMES = ("Maya", "Theo", "Granny", "Dad", "Maximiliana", "مريم")
KINDS = ("red-2", "blue-2", "gator-3", "rotten-banana", "wild-gator", "red-4")
PLACES = ((0.32, 0.68), (0.36, 0.28), (0.64, 0.3), (0.68, 0.7), (0.2, 0.48), (0.8, 0.5))


def show(page, state):
    page.wait_for_function("() => window.stream")
    page.evaluate("(state) => stream.dispatchEvent(new MessageEvent('state', {data: JSON.stringify(state)}))", state)


def verdict(number=7, outcome="win", seats=(3,), headline="Granny wins!", **more):
    return {
        "number": number,
        "outcome": outcome,
        "status": "stands",
        "seats": seats,
        "headline": headline,
        "callout": "gator",
        "gap_ms": 21.9,
        "take_label": "Take",
        "text": headline,
        "detail": "Gotcha Gator! Take piles 1 and 2.",
    } | more


def game(players=4, **more):
    owners = (1, 1, 2, 2) if players == 2 else range(1, players + 1)
    piles = [
        {"spot": spot, "seat": seat, "cards": 12 * (spot > 2), "take": spot <= 2, "x": x, "y": y}
        | {"top": {"card": spot, "kind": kind, "corners": [[x + i * 0.04, y + j * 0.1] for i, j in _CORNERS]}}
        for spot, (seat, kind, (x, y)) in enumerate(zip(owners, KINDS, PLACES, strict=False), 1)
    ]
    return {
        "id": None,
        "key": "a",
        "revision": 1,
        "rules": "go-bananas",
        "cards": 55,
        "round": 14,
        "kinds": KINDS,
        "paused": False,
        "seconds_left": None,
        "fresh": True,
        "result": None,
        "turn": None,
        "chances": None,
        "players": [
            {"seat": seat, "name": NAMES[seat - 1], "colour": COLOURS[seat - 1], "head_start_ms": 0}
            | {"draw_cards": 28 - 7 * (seat % 5), "out": seat == 4, "doubt": seat == 1}
            for seat in range(1, players + 1)
        ],
        "piles": piles,
        "verdict": verdict(seats=(players,), headline=f"{NAMES[players - 1]} wins!"),
        "recent": [verdict(6, "slip", (2,), "Theo slips!", take_label=None)],
    } | more


def state(**more):
    return {
        "mode": "demo",
        "phase": "playing",
        "rules": "go-bananas",
        "problems": [],
        "spots": [],
        "new_pictures": [],
        "teaching": None,
        "buttons": None,
        "visitor": None,
        "revisions": {},
        "game": game(),
        "camera": {"width": 1280, "height": 720},
        "prompt": {"id": 1, "text": "", "choices": []},
        "seats": [
            {"seat": seat, "name": NAMES[seat - 1], "colour": COLOURS[seat - 1], "joined": seat < 4}
            for seat in range(1, 6)
        ],
    } | more


_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
