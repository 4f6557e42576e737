// The small libraries of preloaded/, which adsmcc puts into other programs.
#ifndef ADSM_PRELOAD_H
#define ADSM_PRELOAD_H

// LD_PRELOAD=…, for the environment of a tool. It leaves a link in `folder`, which is a scratch folder.
const char *preload_setting(const char *library, const char *folder);

#endif
