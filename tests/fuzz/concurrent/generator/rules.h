// The steps that touch memory, each a line of code with holes:
//
//   $p $n   the target's address and size       $k   the smaller of the two sizes
//   $q $m   the source's address and size       $c   a constant
//   $P $Q   their places in `table`             $r   how many passes over the target make a long loop
//   $s      the stream                          $i   a number of this step's own
//   $<      a launch's configuration, which the oracle leaves out
#ifndef RULES_H
#define RULES_H

#include "slices.h"

enum runs {
  ON_HOST,    // it may use a stream too, if it waits for all that it queues
  IN_STREAM,  // and may be captured
  UNCAPTURED, // in a stream, but never in a graph
  IN_DEFAULT, // queued in the default stream
  UNTIL_DONE, // the same, and the thread waits for it
};

struct rule {
  int weight;
  enum runs runs;
  enum access target, source;
  const char *text;
  int most_bytes;    // 0: any number
  unsigned features; // that it needs
  const char *node;  // the arguments that add the same step to a graph by hand
};

const struct rule *rules_any(void);

#endif
