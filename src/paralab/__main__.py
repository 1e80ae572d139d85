"""`python -m paralab` is the same as the `paralab` command."""

import sys

from paralab.cli import main

if __name__ == "__main__":
    sys.exit(main())
