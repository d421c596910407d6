/*
 * Some messages of one scheme, sealed and then opened, perhaps after damage. One-shot calls on the
 * portable back end give the answers. Every kind of call on the chosen back end must give the same
 * results and bytes, and must refuse whatever was damaged.
 */
#include "input.h"

enum { MAX_MESSAGES = 70, MAX_SIZE = 1500, MAX_OFFSET = 16 };

typedef struct {
    uint8_t secret[TINSEAL_MAX_KEY_SIZE];
    tinseal_any_key portable, key;
    uint8_t *nonce, *ad, *in, *out; /* `out` is the answer, if `result` is TINSEAL_OK */
    size_t ad_size, in_size, out_size;
    int result;
} message;

static message messages[MAX_MESSAGES];
static const tinseal_scheme *scheme;
static tinseal_options options;
static bool is_opening, is_uniform;

static bool scheme_is(const char *prefix)
{
    return strncmp(scheme->name, prefix, strlen(prefix)) == 0;
}

/* Where a call reads and writes: at any alignment, and apart or in place. */
typedef struct {
    uint8_t *memory, *in, *out;
} buffers;

static buffers take_buffers(const message *m)
{
    const size_t offset = 1 + take_below(MAX_OFFSET);
    const bool is_in_place = take_flag();
    const size_t size = is_in_place && is_opening ? m->in_size : m->out_size;
    uint8_t *memory = calloc(offset + size, 1);
    if (is_in_place && m->in) {
        memcpy(memory + offset, m->in, m->in_size);
    }
    return (buffers){memory, is_in_place ? memory + offset : m->in, memory + offset};
}

static void expect(const message *m, int result, buffers b)
{
    assert_int_equal(result, m->result);
    if (result == TINSEAL_OK) {
        assert_true(same(b.out, m->out, m->out_size));
    } else if (is_opening) {
        assert_true(all_are(b.out, 0, m->out_size) || same(b.out, m->in, m->out_size));
    }
    free(b.memory);
}

static int call_once(const tinseal_key *key, const message *m, size_t ad_size, buffers b)
{
    return (is_opening ? tinseal_decrypt : tinseal_encrypt)(key, b.out, m->nonce, m->ad, ad_size,
                                                            b.in, m->in_size);
}

static void check_combined(const message *m)
{
    const buffers b = take_buffers(m);
    expect(m, call_once(&m->key.base, m, m->ad_size, b), b);
}

static void check_fixed_ad(const message *m)
{
    tinseal_cloc_fixed_ad_key fixed;
    const int result = tinseal_cloc_fixed_ad_init(&fixed, &m->key.base, m->ad, m->ad_size);
    assert_int_equal(result, scheme_is("cloc") ? TINSEAL_OK : TINSEAL_ERR_UNSUPPORTED);
    if (result == TINSEAL_OK) {
        const buffers b = take_buffers(m);
        expect(m, call_once(&fixed.base, m, 0, b), b);
    }
}

static void check_detached(const message *m)
{
    const tinseal_key *key = &m->key.base;
    const buffers b = take_buffers(m);
    uint8_t *tag = new_buffer(is_opening ? m->in + m->out_size : NULL, key->tag_size);
    int result;
    if (is_opening) {
        result = tinseal_decrypt_detached(key, b.out, m->nonce, m->ad, m->ad_size, b.in,
                                          m->out_size, tag);
    } else {
        result = tinseal_encrypt_detached(key, b.out, tag, m->nonce, m->ad, m->ad_size, b.in,
                                          m->in_size);
        memcpy(b.out + m->in_size, tag, key->tag_size);
    }
    expect(m, result, b);
    free(tag);
}

/* A stream that has failed must refuse every later call, so only the first failure counts. */
static int first_failure(int so_far, int result)
{
    assert_true(so_far == TINSEAL_OK || result == TINSEAL_ERR_ORDER);
    return so_far == TINSEAL_OK ? result : so_far;
}

static size_t take_piece(size_t left)
{
    const size_t size = take_size(left);
    return size < left ? size : left;
}

static int start_stream(tinseal_stream *stream, const message *m)
{
    return (is_opening ? tinseal_decrypt_unverified_start
                       : tinseal_encrypt_start)(stream, &m->key.base, m->nonce);
}

/* Runs bytes `from` to `to` of the text through the stream, in pieces. */
static int update_stream(tinseal_stream *stream, int result, const message *m, uint8_t *out,
                         size_t from, size_t to)
{
    out += from;
    for (size_t size; from < to; from += size) {
        size = take_piece(to - from);
        uint8_t *piece = malloc(size + scheme->message_unit - 1);
        size_t written = 0;
        result = first_failure(
            result, (is_opening ? tinseal_decrypt_unverified_update : tinseal_encrypt_update)(
                        stream, piece, &written, m->in + from, size));
        if (result == TINSEAL_OK && written > 0) {
            memcpy(out, piece, written);
            out += written;
        }
        free(piece);
    }
    return result;
}

static void check_stream(const message *m)
{
    tinseal_stream stream;
    int result = start_stream(&stream, m);
    if (scheme_is("ccm") || (scheme_is("ale") && is_opening)) {
        assert_int_equal(result, TINSEAL_ERR_UNSUPPORTED);
        return;
    }
    for (size_t done = 0, size; done < m->ad_size; done += size) {
        size = take_piece(m->ad_size - done);
        result = first_failure(result, tinseal_stream_ad(&stream, m->ad + done, size));
    }

    const size_t size = is_opening ? m->out_size : m->in_size;
    uint8_t *out = calloc(size + options.tag_size, 1);
    const bool has_ranges = scheme_is("cs") && result == TINSEAL_OK && size % 16 == 0;
    const size_t cut = has_ranges ? size - 16 * take_below(size / 16 + 1) : size;
    result = update_stream(&stream, result, m, out, 0, cut);
    if (cut < size) {
        tinseal_stream right;
        assert_ok(start_stream(&right, m));
        assert_ok(update_stream(&right, tinseal_cs_seek(&right, cut / 16), m, out, cut, size));
        assert_ok(tinseal_cs_join(&stream, &right));
    }
    result = first_failure(result, is_opening ? tinseal_decrypt_finish(&stream, m->in + size)
                                              : tinseal_encrypt_finish(&stream, out + size));

    /* With two reasons to refuse, a stream may meet the other first. */
    assert_int_equal(result == TINSEAL_OK, m->result == TINSEAL_OK);
    assert_true(result != TINSEAL_OK || same(out, m->out, m->out_size));
    assert_true(all_are(&stream, 0, sizeof stream));
    free(out);
}

static void check_batch(size_t count)
{
    tinseal_item items[MAX_MESSAGES];
    buffers places[MAX_MESSAGES];
    int first = TINSEAL_OK;
    for (size_t i = 0; i < count; i++) {
        const message *m = &messages[i];
        const bool is_prepared = take_flag();
        places[i] = take_buffers(m);
        items[i] = (tinseal_item){.secret = is_prepared ? NULL : m->secret,
                                  .key = is_prepared ? &m->key.base : NULL,
                                  .nonce = m->nonce,
                                  .ad = m->ad,
                                  .ad_size = m->ad_size,
                                  .in = places[i].in,
                                  .in_size = m->in_size,
                                  .out = places[i].out,
                                  .result = 1};
        first = first == TINSEAL_OK ? m->result : first;
    }
    assert_int_equal(
        (is_opening ? tinseal_decrypt_many : tinseal_encrypt_many)(scheme, &options, items, count),
        first);
    for (size_t i = 0; i < count; i++) {
        expect(&messages[i], items[i].result, places[i]);
    }
}

static void check_one_way_each(const message *m)
{
    static void (*const checks[])(const message *) = {check_combined, check_fixed_ad,
                                                      check_detached, check_stream};
    const bool lacks_tag = is_opening && m->in_size < options.tag_size;
    checks[take_below(lacks_tag ? 2 : 4)](m);
    if (is_opening) {
        assert_int_equal(
            tinseal_verify(&m->key.base, m->nonce, m->ad, m->ad_size, m->in, m->in_size),
            m->result);
    }
}

/* Sets up a message and seals it. Lanes go faster where sizes agree, so often they do. */
static void take_message(message *m, const message *before)
{
    const tinseal_options portable = {options.nonce_size, options.tag_size, "portable"};
    if (before && (is_uniform || take_flag())) {
        m->in_size = before->in_size;
        m->ad_size = before->ad_size;
    } else {
        const bool is_unfit = take_byte() >= 240;
        m->in_size = take_size(MAX_SIZE / scheme->message_unit);
        m->in_size *= is_unfit ? 1 : scheme->message_unit;
        m->ad_size = is_unfit || scheme->max_ad_size > 0 ? take_size(MAX_SIZE) : 0;
    }
    uint8_t *secret = take_text(scheme->key_size);
    secret[1] ^= (uint8_t)(m - messages);
    memcpy(m->secret, secret, scheme->key_size);
    assert_ok(tinseal_init(&m->portable, scheme, secret, scheme->key_size, &portable));
    assert_ok(tinseal_init(&m->key, scheme, secret, scheme->key_size, &options));
    free(secret);

    m->nonce = take_text(options.nonce_size);
    m->nonce[0] ^= (uint8_t)(m - messages);
    m->ad = take_text(m->ad_size);
    m->in = take_text(m->in_size);
    m->out_size = m->in_size + options.tag_size;
    m->out = new_buffer(NULL, m->out_size);
    m->result = call_once(&m->portable.base, m, m->ad_size, (buffers){NULL, m->in, m->out});

    const bool is_fit = (m->in_size > 0 || scheme->message_unit == 1) &&
                        m->in_size % scheme->message_unit == 0 &&
                        m->ad_size <= scheme->max_ad_size &&
                        !(scheme_is("ale") && all_are(m->nonce, 0, options.nonce_size));
    assert_int_equal(m->result == TINSEAL_OK, is_fit);
}

/* The sealed form becomes the input, and the message the answer. Gives whether it was damaged. */
static bool turn_round(message *m)
{
    uint8_t *sealed = m->out;
    const size_t whole = m->out_size;
    const size_t damage = take_below(8);
    const size_t size = damage == 7 ? take_below(whole) : whole;
    m->out = m->in;
    m->out_size = size > options.tag_size ? size - options.tag_size : 0;
    m->in = new_buffer(sealed, size);
    m->in_size = size;
    free(sealed);

    if (damage == 3) {
        flip_a_bit(m->in + m->out_size, options.tag_size);
    } else if (damage == 4) {
        flip_a_bit(m->in, size);
    } else if (damage == 5) {
        flip_a_bit(m->nonce, options.nonce_size);
    } else if (damage == 6 && m->ad_size > 0) {
        flip_a_bit(m->ad, m->ad_size);
    } else {
        return size < whole;
    }
    return true;
}

static size_t take_size_of(tinseal_sizes sizes)
{
    return sizes.min + sizes.step * take_below((size_t)(sizes.max - sizes.min) / sizes.step + 1);
}

static void take_options(void)
{
    size_t schemes = 1;
    size_t backends = 1;
    while (tinseal_scheme_at(schemes)) {
        schemes++;
    }
    while (tinseal_backend_at(backends)) {
        backends++;
    }
    scheme = tinseal_scheme_at(take_below(schemes));
    options.backend = tinseal_backend_at(take_below(backends));
    options.nonce_size = take_size_of(scheme->nonce);
    options.tag_size = take_size_of(scheme->tag);
}

static void run_input(void)
{
    take_options();
    const size_t count = take_byte() < 192 ? 1 + take_below(4) : take_below(MAX_MESSAGES + 1);

    is_uniform = take_flag();
    is_opening = false;
    for (size_t i = 0; i < count; i++) {
        take_message(&messages[i], i > 0 ? &messages[i - 1] : NULL);
        check_one_way_each(&messages[i]);
    }
    check_batch(count);

    is_opening = true;
    for (message *m = messages; m < messages + count; m++) {
        const bool is_damaged = turn_round(m);
        m->result = is_damaged || m->result != TINSEAL_OK ? TINSEAL_ERR_FORGED : TINSEAL_OK;
        check_one_way_each(m);
    }
    check_batch(count);

    for (message *m = messages; m < messages + count; m++) {
        free(m->nonce);
        free(m->ad);
        free(m->in);
        free(m->out);
    }
}
