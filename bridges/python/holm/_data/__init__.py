"""Values: what a type in the world is made of, and how it describes itself to the kernel.

A value is plain bytes. Its strings and lists are handles to bytes in a heap.
"""
