"""Markov chains, given by their tables or fitted to the words of a text."""

from derive.models.markov_chain.chain import Chain
from derive.models.markov_chain.file import File, read
from derive.models.markov_chain.words import WordChain

__all__ = ["Chain", "File", "WordChain", "read"]
