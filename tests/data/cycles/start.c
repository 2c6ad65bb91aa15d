/* Stands in for the C library, so that ../guest/stalls.c runs 40 rounds and nothing else. */
int main(int argc, char **argv);

int atoi(const char *text)
{
    return 40;
}

void _start(void)
{
    /* gem5 can't load a program that has no initialised data. */
    static char *arguments[] = {"stalls", "40"};
    main(2, arguments);
    __asm__ volatile("mov x0, 0; mov x8, 93; svc 0");
}
