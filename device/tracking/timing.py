"""How quick the camera and people's hands are, in nanoseconds."""

from device.core.time import MS, SECOND

GRACE_NS = 50 * MS  # A frame and the rolling shutter: a card's date may be this far out, either way.
REPORT_NS = SECOND  # The camera may take this long to report a card that could already be read.
PATIENCE_NS = 1_500 * MS  # The longest that a claim waits for the camera.
LONG_VISIT_NS = SECOND  # After a spot has been hidden for longer, players may have seen its card before the camera.

REACTION_NS = 250 * MS  # Nobody slaps sooner than this in answer to a card.
SLOW_REACTION_NS = 3 * SECOND
APPROACH_NS = 300 * MS  # A hand is on its way for this long before it hides a spot.
IN_HAND_NS = 100 * MS  # A hand that has hidden a spot for this long has usually put its card down.
IN_STEP_NS = 400 * MS  # People who flip on a count land this close together,
TOGETHER_NS = SECOND  # and even a ragged flip is over in this time.
SAME_FLIP_NS = 1_500 * MS  # A hand that leaves the same face this near another spot's flip was flipping too.
OVERDUE_NS = 4 * SECOND  # A missing card holds a round up for no longer than this.
