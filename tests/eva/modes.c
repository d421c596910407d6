/* The calls on a key of SCHEME, for every pair of sizes of message and associated data. */
#include "unknown.h"

#define JOINED(scheme, part) tinseal_##scheme##_##part
#define NAMED(scheme, part) JOINED(scheme, part)

static const tinseal_key *key;
static uint8_t *nonce, *tag, *in, *sealed, *out;

static void one_shot(const uint8_t *ad, size_t ad_size, size_t size)
{
    const size_t sealed_size = size + key->tag_size;
    can_succeed(tinseal_encrypt(key, sealed, nonce, ad, ad_size, in, size));
    must_be_written(sealed, sealed_size);
    forget(sealed, sealed_size);
    can_succeed(tinseal_verify(key, nonce, ad, ad_size, sealed, sealed_size));
    can_succeed(tinseal_decrypt(key, out, nonce, ad, ad_size, sealed, sealed_size));
    must_be_written(out, size);
}

/* Decrypts in place, in two pieces. */
static void as_a_stream(const uint8_t *ad, size_t ad_size, size_t size)
{
    tinseal_stream stream;
    const size_t cut = size / 3;
    uint8_t *const rest = size > 0 ? out + cut : NULL;
    can_succeed(tinseal_decrypt_unverified_start(&stream, key, nonce));
    can_succeed(tinseal_stream_ad(&stream, ad, ad_size));
    can_succeed(tinseal_decrypt_unverified_update(&stream, out, NULL, out, cut));
    can_succeed(tinseal_decrypt_unverified_update(&stream, rest, NULL, rest, size - cut));
    can_succeed(tinseal_decrypt_finish(&stream, tag));
}

int main(void)
{
    static NAMED(SCHEME, key) storage;
    const uint8_t *secret = unknown_bytes(KEY_SIZE);
#ifdef NONCE_SIZE
    can_succeed(NAMED(SCHEME, init)(&storage, secret, NONCE_SIZE, TAG_SIZE));
#else
    can_succeed(NAMED(SCHEME, init)(&storage, secret));
#endif
    key = &storage.base;
    nonce = unknown_bytes(key->nonce_size);
    tag = unknown_bytes(key->tag_size);

    /* Eva reuses its work on a buffer that it has seen before. */
    uint8_t *ads[MAX_SIZE + 1];
    EACH_SIZE (size) {
        ads[size] = unknown_bytes(size);
    }
    EACH_SIZE (size) {
        in = unknown_bytes(size);
        sealed = room(size + key->tag_size);
        out = room(size);
        EACH_SIZE (ad_size) {
            one_shot(ads[ad_size], ad_size, size);
            as_a_stream(ads[ad_size], ad_size, size);
        }
    }
    Frama_C_show_each_the_end();
}
