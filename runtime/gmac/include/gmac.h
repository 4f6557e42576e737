/* A name that programs for GMAC include. */
#include <adsm/gmac_api.h>
