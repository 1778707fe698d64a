"""Settings of the Python process that let it hold a whole class."""

import sys

# macOS refuses more, whatever its hard limit says.
OPEN_FILES = 10_240


def allow_more_open_files() -> None:
    """A student takes four, and six more while the page loads. The usual limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
