import argparse
import itertools
import sys

import support.fuzzing
from support.fuzzing import PARSERS, fuzz, run_case

parser = argparse.ArgumentParser(description=support.fuzzing.__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("parsers", nargs="*", metavar="PARSER", help=f"of {', '.join(PARSERS)}; by default all")
parser.add_argument("--minutes", type=float, default=10, help="of CPU time, for each parser")
parser.add_argument("--first", type=int, default=0, help="the case to start from")
parser.add_argument("--case", type=int, help="run only this one, and show its error")
arguments = parser.parse_args()
clean = True
for name in arguments.parsers or PARSERS:
    if arguments.case is not None:
        run_case(name, arguments.case)
        continue
    found = fuzz(name, itertools.count(arguments.first), 60 * arguments.minutes)
    print(f"{name}: {found.accepted} accepted, {found.refused} refused, {len(found.faults)} faults", flush=True)
    for place, example in found.faults.items():
        print(f"  {place}, {example}", flush=True)
        clean = False
sys.exit(0 if clean else 1)
