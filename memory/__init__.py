"""The ledger. Its public surface is `__all__` of `retrieval`, `curation`, `transfer` and `errors`."""
