"""Systems: from a decorated function to a declaration, and the context that it is called with.

The four folders begin with an underscore because `holm.system` is a decorator.
"""
