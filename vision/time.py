"""Times are whole nanoseconds."""

MS = 1_000_000
SECOND = 1_000 * MS
