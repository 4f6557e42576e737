// Tokens of text that libclang has not seen.
#ifndef ADSM_LEXER_H
#define ADSM_LEXER_H

#include <stdbool.h>

bool is_word_byte(char byte);

// The end of the word, number, comment, directive, literal or arrow at `at`, or else of its one byte.
const char *end_of_token(const char *at);

#endif
