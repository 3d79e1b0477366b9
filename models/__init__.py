"""The ONNX models, what they expect, and the code that trains them. Internal: its API may change."""

from pathlib import Path

FOLDER = Path(__file__).parent
