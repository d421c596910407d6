#include "../common.h"

const char *tinseal_strerror(int result)
{
    switch (result) {
    case TINSEAL_OK:
        return "success";
    case TINSEAL_ERR_FORGED:
        return "the data is not authentic";
    case TINSEAL_ERR_ARGUMENT:
        return "a pointer is null, or a key is not set up or not of this scheme";
    case TINSEAL_ERR_OVERLAP:
        return "the output overlaps the input without being exactly the input";
    case TINSEAL_ERR_SIZE:
        return "the scheme has no key, nonce, tag or block of that size";
    case TINSEAL_ERR_TOO_LONG:
        return "the message or the associated data is too long for the scheme or the buffer";
    case TINSEAL_ERR_NONCE:
        return "ALE refuses a nonce that is all zero";
    case TINSEAL_ERR_BLOCKS:
        return "CS takes one or more whole blocks: pad the message";
    case TINSEAL_ERR_AD:
        return "this key takes no associated data";
    case TINSEAL_ERR_UNSUPPORTED:
        return "the scheme lacks this call, or the CPU this back end";
    case TINSEAL_ERR_ORDER:
        return "a stream call came out of turn, or after the stream had ended";
    case TINSEAL_ERR_CIPHER:
        return "the caller's block cipher reported a failure";
    case TINSEAL_ERR_STORAGE:
        return "the link's storage failed, or did not keep what was written";
    case TINSEAL_ERR_CORRUPT:
        return "neither slot of the image holds a good record: re-key the device";
    case TINSEAL_ERR_BLANK:
        return "the link's storage is blank: program a new image";
    case TINSEAL_ERR_IMAGE:
        return "the image is of another scheme or version";
    case TINSEAL_ERR_SPENT:
        return "the frame counter is spent: re-key the device";
    case TINSEAL_ERR_KEY_LIMIT:
        return "the key has reached its usage limit: re-key the device";
    case TINSEAL_ERR_DUPLICATE:
        return "the frame is a duplicate";
    case TINSEAL_ERR_TOO_OLD:
        return "the frame is too old";
    default:
        return "not a result of Tinseal";
    }
}
