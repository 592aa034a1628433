// configure picks the port whose probe compiles. This one needs a Pentium II or later.
#if !defined __i386__ || !defined __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8
#error "not i386"
#endif
