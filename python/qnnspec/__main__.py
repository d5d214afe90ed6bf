"""`python -m qnnspec`, for when the folder of scripts is not on the PATH."""

import os
import sys

from qnnspec import find_binary

if __name__ == "__main__":
    os.execv(find_binary(), ["qnnspec", *sys.argv[1:]])
