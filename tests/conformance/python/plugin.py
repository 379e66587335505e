"""The conformance suite's plugin in Python; see ../README.md."""

import calls  # noqa: F401
import extras  # noqa: F401
import hooks  # noqa: F401
import systems  # noqa: F401
import worlds  # noqa: F401
