"""Rendering the clips that ship. It is for developers, and the recognisers need the `voice` extra."""
