"""The rules of Go Bananas!."""
