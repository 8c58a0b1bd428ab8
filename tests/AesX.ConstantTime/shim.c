/* Memcheck's client requests are C macros. These functions let C# make them. */
#include <valgrind/memcheck.h>

int is_running(void) { return RUNNING_ON_VALGRIND; }

int count_errors(void) { return VALGRIND_COUNT_ERRORS; }

void make_undefined(void *start, int length) { VALGRIND_MAKE_MEM_UNDEFINED(start, length); }

void make_defined(void *start, int length) { VALGRIND_MAKE_MEM_DEFINED(start, length); }

int get_undefined_bits(void *start, void *bits, int length) { return VALGRIND_GET_VBITS(start, bits, length); }
