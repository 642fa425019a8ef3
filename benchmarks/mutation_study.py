"""Whether `check` passes right programs, and no mechanical mutant of them that learns otherwise.

python benchmarks/mutation_study.py [MUTANTS_OF_EACH_PROGRAM] [SEED]
"""

import random
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import product
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from mutants import learning_of, mutants_of, verdict_on
from student_programs import ALGORITHMS, ENVIRONMENTS, SHAPES, program, write


def study(most, seed, stem, counts):
    chooser = random.Random(seed)
    for algorithm, shape, environment in product(ALGORITHMS, SHAPES, ENVIRONMENTS):
        source, label = program(algorithm, shape, environment), f"{algorithm} {shape} {environment}"
        report = verdict_on(write(source, shape, stem), None)
        is_named = report and report.ok and report.algorithm == algorithm
        counts[f"right programs: {'pass' if is_named else 'do not pass'}"] += 1
        if not is_named:
            print(f"{label}: {report}", flush=True)
        mutants, learned = list(mutants_of(source)), learning_of(source)
        for description, make in chooser.sample(mutants, min(most, len(mutants))):
            mutant = make()
            if (learning := learning_of(mutant)) in (None, learned):
                counts["mutants that " + ("learn the same" if learning else "cannot run")] += 1
                continue
            report = verdict_on(write(mutant, shape, stem), algorithm)
            result = report.result if report else "error"
            counts[f"mutants that learn otherwise: {result}"] += 1
            if result != "fail":
                print(f"{label}: {result}: {description}", flush=True)


if __name__ == "__main__":
    most, seed = [*map(int, sys.argv[1:]), *(sys.maxsize, 0)[len(sys.argv) - 1 :]]
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        study(most, seed, Path(folder) / "program", counts)
    for name, number in sorted(counts.items()):
        print(f"{number:6,} {name}")
