# Draws the whole times at one size as SVG, from the lines that `run` prints. Usage: awk -v size=256 -f chart.awk
$1 == size {
  if ($3 == "one_pointer") programs[++count] = $2
  whole[$2, $3] = $4
}

function text(x, y, anchor, words) {
  printf "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words
}

function bar(x, y, width, form) {
  printf "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>\n", x, y, width, BAR - 1, colours[form]
}

function draw_program(name, y,    form) {
  text(LEFT - 8, y + 2 * BAR, "end", name)
  for (form = 1; form <= 3; form++) {
    bar(LEFT, y + (form - 1) * BAR, unit * whole[name, forms[form]] / whole[name, "ordinary"], form)
  }
}

END {
  LEFT = 120; TOP = 56; BAR = 9; ROW = 36; PLOT = 480
  split("one_pointer tuned ordinary", forms, " ")
  split("one pointer,tuned copies,ordinary copies", labels, ",")
  split("#1a7f37 #6e91c9 #c4c9d0", colours, " ")
  longest = 1
  for (key in whole) {
    split(key, parts, SUBSEP)
    if (parts[2] != "managed" && whole[key] > longest * whole[parts[1], "ordinary"])
      longest = whole[key] / whole[parts[1], "ordinary"]
  }
  unit = PLOT / longest
  bottom = TOP + count * ROW
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>\n",
         LEFT + PLOT + 30, bottom + 24
  print "<rect width='100%' height='100%' fill='white'/>"
  text(LEFT, 18, "start", "Whole time over that of ordinary copies, at " size " MiB; shorter is better")
  for (form = 1; form <= 3; form++) {
    bar(LEFT + (form - 1) * 130, 31, BAR - 1, form)
    text(LEFT + (form - 1) * 130 + 14, 40, "start", labels[form])
  }
  for (tick = 0; tick <= longest; tick += longest > 2 ? 1 : 0.25) {
    printf "<path d='M%d %dV%d' stroke='#e3e6ea'/>\n", LEFT + tick * unit, TOP - 6, bottom
    text(LEFT + tick * unit, bottom + 15, "middle", tick)
  }
  for (p = 1; p <= count; p++) draw_program(programs[p], TOP + (p - 1) * ROW)
  print "</svg>"
}
