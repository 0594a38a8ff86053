-- luacheck: read globals macro
macro("LARGER", "int(int a, int b)")
macro("CALL", "int(int (*function)(int), const char *unused)")
