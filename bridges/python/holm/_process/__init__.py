"""The plugin as a process: its connection to the kernel, its mappings, and how it fails."""
