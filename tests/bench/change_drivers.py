"""How often change analysis puts a planted cause first, and names none where there is none.

python -m tests.bench.change_drivers [FIRST_SEED [CASES]]
"""

import asyncio
import sys
import time

from tests.support.planted import drivers_named, make_case


async def main(first_seed=1000, cases=100):
    for planted, title in ((True, "The planted cause comes first"), (False, "With no cause, none is named")):
        right, started = 0, time.process_time()
        for seed in range(first_seed, first_seed + cases):
            case = make_case(2 * seed + planted, planted)
            named = await drivers_named(case)
            if named[:1] == ([case.cause] if planted else []):
                right += 1
            else:
                print(f"  seed {seed}, {case.kind}: planted {case.cause}, named {named}", flush=True)
        seconds = (time.process_time() - started) / cases
        print(
            f"{title}: {right} of {cases}. CPU for each, with its shop and database: {seconds:.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
