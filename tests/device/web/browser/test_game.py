from playwright.sync_api import expect

from device.decks import deck_store
from device.wording.prompts import Prompt
from tests.device.web.browser.chromium import SMALL_PHONE, TV
from tests.device.web.browser.fingers import by_keys, choose, counts_are, follow, is_told, overflow, sees, shows, tap
from tests.device.web.test_choosing_the_game import lay, show_the_pile

# All of the table's screen but the cards themselves, and the numbers that change with every flip.
APART_FROM_CARDS = """(table) => table.outerHTML.replace(/ (src|points|style|aria-label|title)="[^"]*"/g, "")
    .replace(/(Red|Blue|Gator) \\d|\\d+/g, "")"""


def test_a_game_with_its_photo_finish_and_corrections(table, visit):
    page = visit(table.link, excused="409")
    tap(page, "Start")
    table.do(table.hears(Prompt.FLIP), table.wait(0.2))
    page.get_by_role("button", name="Pause").focus()
    table.green_wins()
    sees(page, "Green wins!")
    counts_are(page, 19, 17, 17)
    expect(page.locator(".label")).to_have_text(["Pile 1 Take Red 3", "Pile 2 Take Blue 3", "Pile 3 Gator 1"])
    expect(page.locator("#announcement")).to_contain_text("Green wins! Go Bananas!")
    expect(page.get_by_role("button", name="Pause")).to_be_focused()

    follow(page, "Photo finish 26 ms")
    shows(page, "The table at the moment of the slap")
    expect(page.locator(".outline.marked")).to_have_count(2)
    expect(page.locator(".runner")).to_have_text(["Green ★ Won", "Purple Runner-up +26 ms"])
    expect(page.get_by_text("Slap at 26 ms · Go Bananas! at 56 ms")).to_be_visible()
    expect(page.get_by_role("region", name="The rule")).to_contain_text("The first right slap wins")
    tap(page, "Close-up")
    expect(page.get_by_role("button", name="Close-up")).to_have_attribute("aria-pressed", "true")
    window, slap = (page.locator(f".track {part}").last.bounding_box() for part in (".window", ".slap"))
    assert 2.4 < (slap["x"] + slap["width"] / 2 - window["x"]) / window["width"] < 2.8  # 26 ms, against 10.

    tap(page, "Give")
    choose(page, "Purple")
    sees(page, "Purple wins!")
    expect(page.get_by_text("First announced: Green wins!")).to_be_visible()
    expect(page.locator(".runner")).to_have_text(["Green Overruled", "Purple ★ Won +26 ms"])
    follow(page, "Table")
    counts_are(page, 17, 17, 19)
    tap(page, "Undo")
    counts_are(page, 17, 17, 17)
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("Taken back")

    tap(page, "Counts")
    page.get_by_role("spinbutton", name="Yellow", exact=True).fill("60")
    choose(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was changed")
    page.get_by_role("spinbutton", name="Green", exact=True).fill("14")
    page.get_by_role("spinbutton", name="Yellow", exact=True).fill("20")
    choose(page, "Save")
    counts_are(page, 14, 20, 17)
    tap(page, "Pause")
    is_told(page, "Paused")
    tap(page, "Go on")
    tap(page, "More")
    choose(page, "The game so far")
    expect(page.locator(".plot .corrected")).to_have_count(3)
    expect(page.locator(".chart .legend strong")).to_have_text(["14", "20", "17"])
    follow(page, "Table")
    tap(page, "End")
    choose(page, "End the game")
    sees(page, "Yellow wins the game!")
    tap(page, "Rematch")
    expect(page.get_by_text(Prompt.CLEAR)).to_be_visible()


def test_a_tv_gives_no_hint_speaks_when_asked_and_learns_a_misread_card(table, visit):
    page, fetched = visit(table.link, TV), []
    page.on("request", lambda request: fetched.append(request.url))
    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"))
    expect(page.locator(".label").last).to_have_text("Pile 3 Red 4")
    no_match = page.locator(".table").evaluate(APART_FROM_CARDS)
    table.do(table.flip("red-3", "red-1", "gator-3"))
    expect(page.locator(".label")).to_have_text(["Pile 1 Red 3", "Pile 2 Red 1", "Pile 3 Gator 3"])
    assert page.locator(".table").evaluate(APART_FROM_CARDS) == no_match

    tap(page, "Pile 2 Red 1")
    choose(page, "Blue 3")
    expect(page.locator(".label").nth(1)).to_have_text("Pile 2 Blue 3")
    assert not [url for url in fetched if url.endswith((".wav", ".mjpeg"))]
    tap(page, "Sound")
    with page.expect_response("**/speech/*.wav") as speech:
        table.now(table.claim, 2, "bananas")
    sees(page, "Yellow wins!")
    assert (speech.value.ok, overflow(page)) == (True, [0, 0])

    tap(page, "End")
    choose(page, "End the game")
    tap(page, "Add to the deck")
    expect(page.get_by_role("button", name="Add to the deck")).to_have_count(0)
    assert len(deck_store.names()) == 2


def test_the_table_decides_a_void_by_keyboard(table, visit):
    page = visit(table.link)
    table.begin()
    table.do(table.flip("red-3", "back", "gator-1"))
    is_told(page, "I cannot read the card next to Yellow")
    table.do(table.claim(seat, "bananas") for seat in (3, 1))
    sees(page, "Not sure!")
    by_keys(page, "Decide")
    by_keys(page.get_by_role("dialog"), "Purple")
    sees(page, "Purple wins!")
    by_keys(page, "Undo")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("Taken back")


def test_a_game_on_one_pile_is_chosen_and_shows_the_turn_the_chances_and_the_cards_that_won(table, visit):
    page = visit(table.link, SMALL_PHONE)
    page.get_by_label("Game").select_option(label="Egyptian Ratscrew")
    table.until(lambda: table.status["rules"] == "ratscrew")
    show_the_pile(table)
    lay(table, "5-hearts", "queen-spades")
    sees(page, "Purple's turn")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("2 chances left")
    counts_are(page, 17, 16, 17, 2)
    lay(table, "5-clubs")
    table.now(lambda: (table.push(2), table.push(3, after_ms=40)))
    sees(page, "Yellow wins!")
    assert overflow(page) == [0, 0]
    follow(page, "Photo finish")
    expect(page.locator(".made")).to_contain_text("5, Queen and 5")
