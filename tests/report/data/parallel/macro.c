// Three parallel loops on one line, with teams of 2, 3 and 4.
// flags: -fopenmp
static volatile int sink;

#define PRAGMA(text) _Pragma(#text)
#define LOOP(team) PRAGMA(omp parallel for num_threads(team)) for (int i = 0; i < 1000 * (team); i++) sink = i;
#define LOOPS LOOP(2) LOOP(3) LOOP(4)

int main(void)
{
    LOOPS
    return 0;
}
