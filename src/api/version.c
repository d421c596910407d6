#include "../common.h"

const char *tinseal_version(void)
{
    return TINSEAL_VERSION;
}
