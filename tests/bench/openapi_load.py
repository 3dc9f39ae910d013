"""The time from an OpenAPI file to a catalogue: python -m tests.bench.openapi_load FILE..."""

import json
import sys
from pathlib import Path
from time import perf_counter, process_time

from fidara_core.catalogue.reader import read_catalogue
from fidara_tools.openapi.catalogue import catalogue_of
from fidara_tools.openapi.corrections import Corrections
from fidara_tools.openapi.inference import infer

if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        cpu, wall = process_time(), perf_counter()
        api = infer(path.read_bytes(), "", Corrections())
        read_catalogue(json.dumps(catalogue_of(api)).encode(), tenant=None)
        times = f"{process_time() - cpu:.2f} s of CPU, {perf_counter() - wall:.2f} s in all"
        print(f"{path.name}: {len(api.tables)} tables, {times}")
