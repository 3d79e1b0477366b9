"""How to build the box. It is no part of the installed program."""
