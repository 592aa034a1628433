// configure picks the port whose probe compiles.
#if !defined __x86_64__ || defined __ILP32__
#error "not x86-64"
#endif
