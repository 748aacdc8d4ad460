"""The structures that their class's textbook description does not fit, and what is said of them instead.

The sentences were compiled by a language model. None denies a trait by name, as a search for it would match.
"""
