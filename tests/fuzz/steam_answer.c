/* Any bytes as Steam's answer. Only an id of digits may come out as a player. */
#include "server/api/steam.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char player[ACCOUNT_ID_SIZE] = "";
    reason why = {0};
    if (steam_read_answer((bytes){(const char *)data, size}, player, &why)) {
        const char *digits = player + sizeof STEAM_KIND;
        require(digits[0] != '\0' && digits[strspn(digits, "0123456789")] == '\0');
    } else {
        require(why.code == REASON_BUSY || why.code == REASON_UNAUTHORIZED ||
                why.code == REASON_BANNED);
    }
    return 0;
}
