// configure falls back on this port, which any CPU can use.
