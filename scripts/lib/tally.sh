# shellcheck shell=bash
# Runs the steps of scripts/test, times them and counts their results.

passed=0
failed=0
skipped=0
summary=()

# Usage: record TITLE SECONDS PASSED FAILED SKIPPED
record() {
  passed=$((passed + $3)) failed=$((failed + $4)) skipped=$((skipped + $5))
  summary+=("$(printf '%5d s  %s: passed %d, failed %d, skipped %d' "$2" "$1" "$3" "$4" "$5")")
  say "$1 took $2 s"
}

# Usage: skip TITLE REASON
skip() {
  skipped=$((skipped + 1))
  summary+=("         $1: skipped, $2")
  say "Skipping $1: $2"
}

# Usage: check TITLE COMMAND...
# The command counts as one test.
check() {
  local title=$1 start=$SECONDS failure=0
  shift
  say "$title"
  ("$@") || failure=1
  record "$title" $((SECONDS - start)) $((1 - failure)) "$failure" 0
}

# Usage: side_by_side COMMAND OTHER_COMMAND
# Runs both at once, and counts the steps of both.
side_by_side() {
  local results other counts
  results=$(mktemp)
  count_into "$results" "$2" &
  other=$!
  "$1"
  wait "$other"
  {
    read -ra counts
    mapfile -t -O "${#summary[@]}" summary
  } <"$results"
  rm "$results"
  passed=$((passed + counts[0])) failed=$((failed + counts[1])) skipped=$((skipped + counts[2]))
}

# Runs the command $2, and writes the counts and the summary of its steps alone to the file $1.
count_into() {
  local passed=0 failed=0 skipped=0 summary=()
  "$2"
  printf '%s\n' "$passed $failed $skipped" "${summary[@]}" >"$1"
}

# Prints how many tests passed, failed and were skipped in the Surefire reports under folder $1.
count_reports() {
  find "$1" -name 'TEST-*.xml' -exec cat {} + | awk '
    !quoting && /^ *<testcase / { tests++; counted = 0 }
    !quoting && /^ *<(failure|error)[ >\/]/ && !counted++ { failed++ }
    !quoting && /^ *<skipped[ >\/]/ && !counted++ { skipped++ }
    /<!\[CDATA\[/ { quoting = 1 }
    /\]\]><\// { quoting = 0 }
    END { print tests - failed - skipped, failed + 0, skipped + 0 }'
}

# Usage: junit_pass TITLE NAME JDK MAVEN_OPTION...
# Runs the JUnit tests, and keeps their reports in target/test-reports/NAME.
junit_pass() {
  local title=$1 reports=$ROOT/target/test-reports/$2 jdk=$3 start=$SECONDS broken=0 folder good bad unrun
  shift 3
  say "$title"
  rm -rf "$reports" "$ROOT"/*/target/surefire-reports
  mkdir -p "$reports"
  JAVA_HOME=$jdk PATH=$jdk/bin:$PATH maven package -Dmaven.test.failure.ignore "$@" || broken=1
  for folder in "$ROOT"/*/target/surefire-reports; do
    [[ ! -d $folder ]] || mv "$folder" "$reports/$(basename "${folder%/target/*}")"
  done
  read -r good bad unrun < <(count_reports "$reports")
  # A build that broke, or a pass in which no test ran, must not look like success.
  ((good + bad > 0)) || broken=1
  record "$title" $((SECONDS - start)) "$good" $((bad + broken)) "$unrun"
}

# Prints the summary, and fails if a test did.
finish() {
  printf '%s\n' '' "${summary[@]}" "$(printf '%5d s  in all' "$SECONDS")"
  echo "$passed passed, $failed failed, $skipped skipped"
  ((failed == 0))
}
