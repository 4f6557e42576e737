#include "terms.h"

const struct extent extents[EXTENTS] = {
    [WHOLE] = {0xff, "int i = 0; i < n; i++", "i < n", "", "n"},
    [LOWER] = {0x0f, "int i = 0; i < n / 2; i++", "2 * i < n", "", "n / 2"},
    [UPPER] = {0xf0, "int i = n / 2; i < n; i++", "i >= n / 2 && i < n", " + n / 2", "n / 2"},
    [BUT_FIRST] = {0xfe, "int i = 1; i < n; i++", "i > 0 && i < n", " + 1", "(n - 1)"},
    [BUT_LAST] = {0x7f, "int i = 0; i + 1 < n; i++", "i < n - 1", "", "(n - 1)"},
    [COUNTED] = {0, "int i = 0; i < $0; i++", "i < $0", "", "$0"},
    [EVEN] = {0x55, "int i = 0; i < n; i += 2", "i < n && i % 2 == 0"},
};

// Every value is a whole number below 1009, so each element type holds it exactly.
const struct formula formulas[FORMULAS] = {
    [FILL] = {"fill", "$0[i] = (i * 7 + $3) % 1009;"},
    [UPDATE] = {"update", "$0[i] = ((int)$0[i] * 3 + $3) % 1009;", 0, true},
    [MAP] = {"map", "$0[i] = ((int)$1[i] * 5 + $3) % 1009;", 1},
    [COMBINE] = {"combine", "$0[i] = ((int)$1[i] + 2 * (int)$2[i] + $3) % 1009;", 2},
    [ACCUMULATE] = {"accumulate", "$0[i] = (int)($0[i] + $1[i] + $3) % 1009;", 1, true},
    [SOMETIMES] = {"sometimes", "if (((int)$1[i] + i / 2) % 3) $0[i] = ((int)$1[i] + $3) % 1009;", 1, true},
    [REVERSE] = {"reverse", "$0[i] = ((int)$1[n - 1 - i] + $3) % 1009;", 1, false, MIRRORED_CELL},
    [BROADCAST] = {"broadcast", "$0[i] = ((int)$1[0] + i + $3) % 1009;", 1, false, FIRST_CELL},
};

const struct condition conditions[CONDITIONS] = {
    {"input & 1", 0xaa},       {"input % 4 < 2", 0x33},  {"input > 3", 0xf0},
    {"input == 5", 0x20},      {"input != 2", 0xfb},     {"!input", 0x01},
    {"pass == 0", 0x01, true}, {"pass > 0", 0xfe, true}, {"pass % 2 == 0", 0x55, true},
};

const struct trip_count trip_counts[TRIP_COUNTS] = {
    {"2", {2, 2, 2, 2, 2, 2, 2, 2}},
    {"3", {3, 3, 3, 3, 3, 3, 3, 3}},
    {"1 + input % 3", {1, 2, 3, 1, 2, 3, 1, 2}},
    {"input % 3", {0, 1, 2, 0, 1, 2, 0, 1}},
    {"input / 2", {0, 0, 1, 1, 2, 2, 3, 3}},
};
