"""A number that is typed is kept as it is, or refused."""

from device.settings import config
from tests.device.web.browser.fingers import follow, is_told


def test_no_house_rule_is_said_to_be_saved_and_then_rounded_or_dropped(table, page):
    def enter(label, typed):
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Tab")

    follow(page, "Set-up", "Rules")
    for label, key, good, kept, bad in (
        ("Time limit", "time_limit_s", "0.3", 18, ("0.001", "0", "-1", "1.004", "1441")),
        ("Tie window", "tie_window_ms", "7", 7, ("0.4", "7.5", "-1", "")),
    ):
        for typed in bad:
            enter(label, good)
            is_told(page, "Saved")
            enter(label, typed)
            is_told(page, "is not saved")
            assert getattr(config.load().rules, key) == kept
    enter("Time limit", "")
    table.until(lambda: config.load().rules.time_limit_s is None)
