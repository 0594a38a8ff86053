#include <stdio.h>
#include <windows.h>

int main(void) {
  printf("code page %u\n", GetACP());
  return 0;
}
