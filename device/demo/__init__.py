"""The demo in real time: the virtual table in place of the camera and buttons, and everything else as in `play`."""
