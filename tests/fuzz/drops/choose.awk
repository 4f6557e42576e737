# Picks one inserted call in each program, with even odds, and respells it so that probe.c stands behind it.
# Give it the files twice. FILE.probed gets each, and stdout a line for each pick: seed, call, and its line.
#
# The others are left out: ADSM_PASS does nothing, since every callee here is translated; a launch with no
# summary is open, so its terms are dropped instead; and the rest only open or close a hold.
BEGIN {
  calls = "(ADSM_(READ|WRITE|SHOW|IN|INOUT|COPY|FILL|REACH|EVERYTHING|NODES|BUILD|KEEP_BOOKS)(_READ)?(_AT|_MEMBERS)?" \
          "|adsmAcquire(Read|Write|Overwrite|Grid|Whole))\\(|ADSM_(READS|WRITES)(_ANY|\\([^)]*\\))"
}

FNR == 1 { is_second_pass = seen[FILENAME]++; seed = "" }
/^\/\/ seed / { seed = $3 }

function pick_for(seed) {
  srand(seed)
  rand()
  return int(rand() * total[seed])
}

function respelt(call) { return call ~ /^ADSM_(READS|WRITES)/ ? "PROBED_USE(" call ")" : "probed_" call }

{
  done = ""
  for (rest = $0; seed != "" && match(rest, calls); rest = substr(rest, RSTART + RLENGTH)) {
    call = substr(rest, RSTART, RLENGTH)
    is_picked = is_second_pass && passed[seed]++ == pick_for(seed)
    total[seed] += !is_second_pass
    done = done substr(rest, 1, RSTART - 1) (is_picked ? respelt(call) : call)
    if (is_picked) print seed, substr(call, 1, index(call "(", "(") - 1), done substr(rest, RSTART + RLENGTH)
  }
  if (is_second_pass) print done rest >(FILENAME ".probed")
}
