"""The semantic profile: a fitted probability that a memory answers, from signals of words and models."""
