"""The ledger. Its public surface is `__all__` of the modules that docs/api.md lists."""
