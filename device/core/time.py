"""Units. Every time is in integer nanoseconds on the monotonic clock."""

MS = 1_000_000
SECOND = 1_000 * MS
