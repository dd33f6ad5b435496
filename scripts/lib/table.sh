# shellcheck shell=bash
# The table of results. Source this file; it runs nothing by itself.

# Lines up tab-separated rows as a Markdown table whose heading is the first of them.
print_table() {
  awk -F '\t' '
    {
      for (i = 1; i <= NF; i++) {
        cell[NR, i] = $i
        if (length($i) > width[i]) width[i] = length($i)
      }
      if (NR == 1) columns = NF
    }
    END {
      for (row = 1; row <= NR; row++) {
        line = "|"
        for (i = 1; i <= columns; i++) line = line sprintf(" %-" width[i] "s |", cell[row, i])
        print line
        if (row == 1) { gsub(/[^|]/, "-", line); print line }
      }
    }'
}
