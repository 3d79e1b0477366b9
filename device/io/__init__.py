"""The hardware on the table."""
