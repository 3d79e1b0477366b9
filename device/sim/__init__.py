"""A virtual table and its players, for the demo and the tests. The referee sees only its frames and edges."""
