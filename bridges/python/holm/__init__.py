"""Plugins and tools in Python for the Holm game engine."""
