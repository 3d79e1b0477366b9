"""An evening at a real table: joining, teaching, refereeing and the referee's button."""
