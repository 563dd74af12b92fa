import json
import sys

from sluice_guest.keeper import Keeper
from sluice_guest.settings import Settings

Keeper(Settings(**json.loads(sys.argv[1]))).serve()
