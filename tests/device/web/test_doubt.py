"""A count that is in doubt is shown as such, and the question that it brings is answered by buttons or on the page."""

import pytest

from device.core.rulings import Question
from device.wording.phrases import QUESTIONS
from device.wording.prompts import Prompt
from tests.device.web.table import correct
from tests.device.web.test_table import choose, game


@pytest.fixture
def asking(table, api):
    """Piles go missing, so that nobody's count is sure, and the game is then ended."""
    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"), table.wait(1), table.flip("red-2", "red-4", "red-1"))
    table.do(table.take(1, 2), table.wait(3), table.flip("red-4", "red-1", "red-2"), table.wait(1))
    assert correct(api, "end").is_success
    table.do(table.hears(QUESTIONS[Question.MOST_CARDS]))


@pytest.mark.parametrize("by", ["slap", "choice", "correction"])
def test_no_winner_is_named_on_a_count_in_doubt_until_the_table_answers(table, api, asking, slapref, by):
    state = api.get("/state").json()
    assert (state["game"]["result"]["winners"], state["game"]["question"]) == ([], "most-cards")
    assert any(its["doubt"] for its in state["game"]["players"])
    assert [its["label"] for its in state["prompt"]["choices"]] == ["Green", "Yellow", "Purple"]
    assert Prompt.REMATCH not in table.said[-3:]  # It would make a slap sound like joining the next game.
    if by == "slap":
        table.do(table.wait(6), table.press(2))
    elif by == "choice":
        choose(table, api, "seat-2")
    else:
        assert correct(api, "answer", seats=[2]).is_success
    table.do(table.hears("Yellow wins the game"), table.hears(Prompt.REMATCH))
    assert (game(api)["result"]["winners"], game(api)["question"]) == ([2], None)
    assert api.post("/answer", json={"prompt": state["prompt"]["id"], "choice": "seat-1"}).status_code == 409
    assert correct(api, "answer", seats=[1]).status_code == 409
    assert slapref("history", "--json").lines[0]["winners"] == [2]
    assert slapref("replay", 1, "--json").lines[-1]["match"]
