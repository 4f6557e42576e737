# What the conversion of a batch achieved.

copies_in() { cat "$1"/*.cu | grep -c cudaMemcpy; }

# Prints the plain pairs that still have a copy. Their buffers keep their names in every function.
missed_pairs() {
  cat converted/*.cu | grep cudaMemcpy | grep -oE '\bd_[a-z]_[0-9]+\b' >copied
  grep ' plain ' pairs | grep -wFf copied
}

# Prints a name and a number on each line.
count_batch() {
  jq -r '.totals | "merged \(.pairs_merged)", "kept \(.pairs_kept)"' converted.json
  echo "copies $(copies_in original)"
  echo "removed $(($(copies_in original) - $(copies_in converted)))"
  awk '{print $2, 1}' pairs
}

# total NAME FILE
total() { awk -v name="$1" '$1 == name {sum += $2} END {print sum + 0}' "$2"; }
