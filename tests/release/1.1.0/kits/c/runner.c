/* The program that the verifier starts, to replay runs. */
#include "game.h"

int main(void)
{
    return rpk_serve(&game);
}
