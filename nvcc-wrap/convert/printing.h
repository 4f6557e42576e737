// Sources, file names and what tools print may hold any bytes. These make them safe to show.
#ifndef ADSM_PRINTING_H
#define ADSM_PRINTING_H

#include "translator/support.h"

// Valid UTF-8, with U+FFFD for each byte that is not, and for zeros.
const char *as_utf8(struct text text);
// The same, and for the characters that would steer a terminal too.
const char *printable(const char *string);
// The same, as text or a quoted attribute in HTML.
const char *as_html(struct text text);

// "1 pair", "2 pairs"
const char *counted(size_t count, const char *one, const char *many);

#endif
