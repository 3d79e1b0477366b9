"""The one path from edges and frames to rulings."""
