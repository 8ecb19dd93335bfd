/* Counts what each caller holds, on top of the budget that decoding draws on too. */
#include "server/http/shares.h"

enum {
    CALLER_DIVISOR = 16,
    UNVOUCHED_DIVISOR = 4,
    RESERVE_DIVISOR = 8,
    LITTLE_SIZE = 256 * 1024
};

static size_t *size_of_caller(memory_shares *shares, const share_holding *holding)
{
    return &shares->caller_sizes[holding->caller % SHARE_SLOTS];
}

static bool exceeds(size_t held, const share_holding *holding, size_t more, size_t limit)
{
    return held + more > limit && held > holding->size;
}

static share_outcome check_limits(memory_shares *shares, const share_holding *holding, size_t size)
{
    size_t own = *size_of_caller(shares, holding);
    size_t common = shares->total / UNVOUCHED_DIVISOR;

    if (holding->kind == SHARE_KEY) {
        return SHARE_TAKEN;
    }
    if (exceeds(own, holding, size, shares->total / CALLER_DIVISOR)) {
        return SHARE_OWN_FULL;
    }
    if (own + size > LITTLE_SIZE) {
        common -= common / RESERVE_DIVISOR;
    }
    if (holding->kind == SHARE_UNVOUCHED &&
        exceeds(shares->unvouched_size, holding, size, common)) {
        return SHARE_FULL;
    }
    return SHARE_TAKEN;
}

share_outcome shares_take(memory_shares *shares, share_holding *holding, size_t size)
{
    share_outcome outcome = check_limits(shares, holding, size);

    if (outcome != SHARE_TAKEN) {
        return outcome;
    }
    if (!budget_take(shares->memory, size)) {
        return SHARE_FULL;
    }
    holding->size += size;
    *size_of_caller(shares, holding) += holding->kind != SHARE_KEY ? size : 0;
    shares->unvouched_size += holding->kind == SHARE_UNVOUCHED ? size : 0;
    return SHARE_TAKEN;
}

void shares_give(memory_shares *shares, share_holding *holding)
{
    if (holding->size == 0) {
        return;
    }
    budget_give(shares->memory, holding->size);
    *size_of_caller(shares, holding) -= holding->kind != SHARE_KEY ? holding->size : 0;
    shares->unvouched_size -= holding->kind == SHARE_UNVOUCHED ? holding->size : 0;
    holding->size = 0;
}
