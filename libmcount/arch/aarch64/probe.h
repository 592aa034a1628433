// configure picks the port whose probe compiles.
#if !defined __aarch64__ || defined __ILP32__ || defined __AARCH64EB__
#error "not little-endian aarch64"
#endif
