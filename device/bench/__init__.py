"""How quickly this machine reads and learns cards, on the virtual table."""
