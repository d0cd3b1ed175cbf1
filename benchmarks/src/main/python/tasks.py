"""The twin of TasksSuite for mpi4py's MPICommExecutor. Its argument chooses the rows."""

import re
import statistics
import sys
import time
from collections.abc import Callable

from mpi4py.futures import MPICommExecutor, MPIPoolExecutor

TASKS = 5_000
CHUNK = 100
ROW_SECONDS = 1.5
LEAST_ROUNDS = 3
SETTLE_SECONDS = 0.5
IDLE_SECONDS = 2


def increment(x: int) -> int:
    return x + 1


def clocks() -> tuple[float, float]:
    return time.process_time(), time.perf_counter()


def wants(row: str) -> bool:
    return re.search(sys.argv[1], row) is not None


def show(row: str, figure: float) -> None:
    print("mpi4py", row, f"{figure:.2f}", sep="\t", flush=True)


def rate(inputs: list[int], one_round: Callable[[], int]) -> float:
    count = len(inputs)
    start = time.perf_counter()
    total = one_round()
    seconds = time.perf_counter() - start
    if total != count * (count + 1) // 2:
        raise RuntimeError(f"the results add up to {total}")
    return count / seconds


def measure(row: str, inputs: list[int], one_round: Callable[[], int]) -> None:
    if not wants(row):
        return
    rates: list[float] = []
    start = time.perf_counter()
    while len(rates) < LEAST_ROUNDS or time.perf_counter() - start < ROW_SECONDS:
        rates.append(rate(inputs, one_round))
    show(row, statistics.median(rates))


def run(executor: MPIPoolExecutor) -> None:
    few = list(range(TASKS))
    many = list(range(TASKS * 20))

    def futures() -> int:
        submitted = [executor.submit(increment, x) for x in few]
        return sum(future.result() for future in submitted)

    if wants("The job's first tasks"):
        show("The job's first tasks", rate(few, futures))
    measure("Futures", few, futures)
    measure("One at a time", few, lambda: sum(executor.submit(increment, x).result() for x in few))
    measure("map", few, lambda: sum(executor.map(increment, few)))
    measure("Unordered map", few, lambda: sum(executor.map(increment, few, unordered=True)))
    measure(f"map in chunks of {CHUNK}", many, lambda: sum(executor.map(increment, many, chunksize=CHUNK)))
    if wants("Idle worker"):
        time.sleep(SETTLE_SECONDS)
        before = executor.submit(clocks).result()
        time.sleep(IDLE_SECONDS)
        after = executor.submit(clocks).result()
        show("Idle worker", 100 * (after[0] - before[0]) / (after[1] - before[1]))


if __name__ == "__main__":
    with MPICommExecutor() as on_rank_0:
        if on_rank_0 is not None:
            run(on_rank_0)
