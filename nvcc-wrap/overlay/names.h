// What adsmcc and its preloaded library agree on.
#ifndef ADSM_OVERLAY_NAMES_H
#define ADSM_OVERLAY_NAMES_H

// Names a folder with a replacement for each file, called by its device and inode numbers.
#define OVERLAY_VARIABLE "ADSMCC_OVERLAY"
#define OVERLAY_FILE "%s/%ju-%ju"

// The library removes this file from the folder, to show that it was at work.
#define OVERLAY_UNUSED "%s/unused"
// Set where the device's side is to be given the files as well.
#define OVERLAY_BOTH_SIDES "ADSMCC_OVERLAY_BOTH_SIDES"

#endif
