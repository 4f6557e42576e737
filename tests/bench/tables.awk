# Turns the lines that `run` prints into a Markdown table for each size.
{
  if (!($1 in repeats)) sizes[++size_count] = $1
  if (!($2 in is_known)) programs[++program_count] = $2
  repeats[$1] = $8
  is_known[$2] = 1
  whole[$1, $2, $3] = $4
  steady[$1, $2, $3] = $5
  if ($3 == "one_pointer") { moved[$1, $2] = $6; least[$1, $2] = $7 }
  if ($3 == "managed") has_managed = 1
}

function time(ms) { return sprintf(ms < 100 ? "%.1f" : "%.0f", ms) }

function ratio(column, value) {
  logs[column] += log(value)
  return sprintf(" %.2f |", value)
}

function print_row(size, name,    own, ordinary, tuned, row) {
  own = size SUBSEP name SUBSEP "one_pointer"
  ordinary = size SUBSEP name SUBSEP "ordinary"
  tuned = size SUBSEP name SUBSEP "tuned"
  row = "| " name " | " time(whole[own]) " | " time(whole[ordinary]) " | " time(whole[tuned]) " |"
  if (has_managed) row = row " " time(whole[size, name, "managed"]) " |"
  row = row ratio(1, whole[own] / whole[ordinary]) ratio(2, whole[own] / whole[tuned]) " " time(steady[own]) " |"
  row = row ratio(3, steady[own] / steady[ordinary]) ratio(4, steady[own] / steady[tuned])
  print row sprintf(" %.2f |", moved[size, name] / least[size, name])
}

function mean(column) { return sprintf(" **%.2f** |", exp(logs[column] / program_count)) }

END {
  for (s = 1; s <= size_count; s++) {
    split("", logs)
    printf "%sSize %s MiB, median of %d, in ms:\n\n", (s > 1 ? "\n" : ""), sizes[s], repeats[sizes[s]]
    print "| program | one pointer | ordinary | tuned |" (has_managed ? " managed |" : "") \
          " over ordinary | over tuned | steady | over ordinary | over tuned | bytes over least |"
    print "|---|--:|--:|--:|" (has_managed ? "--:|" : "") "--:|--:|--:|--:|--:|--:|"
    for (p = 1; p <= program_count; p++) print_row(sizes[s], programs[p])
    print "| geometric mean | | | |" (has_managed ? " |" : "") mean(1) mean(2) " |" mean(3) mean(4) " |"
  }
}
