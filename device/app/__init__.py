"""The live side: one loop, its state, and the modes that it runs. docs/architecture.md is the guide."""
