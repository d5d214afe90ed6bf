"""python -m models NAME FOLDER: writes a model's files, to try it by hand or to time it."""

import argparse
from pathlib import Path

from models import MODELS

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("name", choices=MODELS)
parser.add_argument("folder", type=Path)
options = parser.parse_args()
MODELS[options.name].export(options.folder)
