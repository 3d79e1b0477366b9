"""Every span of time that the referee relies on, in nanoseconds. House rules are in setup.py."""

from device.core.time import MS, SECOND

OVERDUE_NS = 4 * SECOND  # A missing card holds the round up no longer than this.
SAME_FLIP_NS = 1_500 * MS  # A hand's visit this near another spot's flip is a flip too.
UNREAD_NS = 1_500 * MS  # How long a claim waits for a card that decides it.
RUNNER_UP_NS = SECOND
LAST_ROUND_NS = 5 * SECOND  # A round that would end the game stays open this long.
ANSWER_NS = 10 * SECOND  # For a player who is asked for a card, when the game is over if they have none.
SECOND_THOUGHTS_NS = 30 * SECOND  # After this, cards moving on the table are just being tidied away.
COVERED_NS = 2 * SECOND  # A pile out of sight, or gone with no verdict, is mentioned after this long,
PICKUP_NS = 8 * SECOND  # won piles left lying after this, which leaves time to hear the verdict,
IDLE_NS = 20 * SECOND  # and a table where nothing happens after this.

GRACE_NS = 50 * MS  # A frame and the rolling shutter: the camera may be this far out about a card.
HINDSIGHT_NS = 300 * MS  # The camera may take this long to say that a card was already showing.
QUICKEST_FLIP_NS = 150 * MS  # A hand that came later than this before a slap has not yet laid a card and gone.
SLOWEST_FLIP_NS = 600 * MS  # A spot hidden for longer may have had anything done to it.
APPROACH_NS = 300 * MS  # A hand is on its way this long before it hides a spot.
IN_STEP_NS = 400 * MS  # People who flip on a count land this close together,
TOGETHER_NS = SECOND  # and even a ragged flip is over in this time.
