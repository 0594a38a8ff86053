__declspec(dllexport) int nowhere(void) { return 0; }
