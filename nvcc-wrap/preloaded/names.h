// What adsmcc and its preloaded libraries agree on.
#ifndef ADSM_PRELOADED_NAMES_H
#define ADSM_PRELOADED_NAMES_H

// Names a folder with a replacement for each file, called by its device and inode numbers.
#define OVERLAY_VARIABLE "ADSMCC_OVERLAY"
#define OVERLAY_FILE "%s/%ju-%ju"

// The library removes this file from the folder, to show that it was at work.
#define OVERLAY_UNUSED "%s/unused"
// Set where the device's side is to be given the files as well.
#define OVERLAY_BOTH_SIDES "ADSMCC_OVERLAY_BOTH_SIDES"

// Set under --adsm-wrap, to the program that stands in for the compilers.
#define ROUTING_TARGET "ADSMCC_WRAP"
// Set for the tools that adsmcc runs, whose calls of compilers must not come back to it.
#define ROUTING_INSIDE "ADSMCC_INSIDE"

#endif
