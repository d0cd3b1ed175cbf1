# shellcheck shell=bash
# Whole examples beside their C twins, with each rank bound to one core.
suite=io.gangway.benchmarks.ProgramsSuite
bind_to_cores
echo
echo "$LAUNCHER: whole programs"
echo
echo '| Program | C, s | Java, s | Java / C | Range | Target | Cold Java, s | Cold Java / C |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|'
run_java $suite heat Heat 1.1
run_java $suite gradient 'Conjugate gradient' 1.1
# Where a receiver can fetch a message by itself, C overlaps too, so this row has no target.
run_java $suite assembler 'Assembler, shared memory'
use_tcp
run_java $suite assembler 'Assembler, TCP' 1.0
