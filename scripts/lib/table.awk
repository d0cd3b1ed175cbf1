# Puts the cells that a suite prints for each library together as one Markdown table. The fields of
# a line are separated by tabs, and lines other than these pass through:
#
#   launcher PATH                        begins a column
#   library NAME                         names it
#   legend TEXT                          says what the figures are
#   cell ROW TARGET FIGURE NOTE DETAIL   is bold if the figure is above the target
BEGIN { FS = "\t" }
$1 == "launcher" { names[++columns] = $2; next }
$1 == "library" { names[columns] = $2; next }
$1 == "legend" { legend = $2; next }
$1 != "cell" { print; fflush(); next }
{
  if (!($2 in targets)) rows[++count] = $2
  targets[$2] = $3
  cells[$2, columns] = ($3 != "" && $4 + 0 > $3 + 0 ? "**" $4 "**" : $4) ($5 == "" ? "" : " (" $5 ")")
  details[$2] = $6
  if ($6 != "") detailed = 1
}
END {
  if (!count) exit
  detailed = detailed && columns == 1
  head = "| | Target |"
  rule = "|---|--:|"
  for (c = 1; c <= columns; c++) {
    head = head " " names[c] " |"
    rule = rule "--:|"
  }
  print "\n" legend " Bold figures miss their target.\n"
  print head (detailed ? " Detail |" : "") "\n" rule (detailed ? "---|" : "")
  for (r = 1; r <= count; r++) {
    line = "| " rows[r] " | " targets[rows[r]] " |"
    for (c = 1; c <= columns; c++) line = line " " cells[rows[r], c] " |"
    print line (detailed ? " " details[rows[r]] " |" : "")
  }
}
