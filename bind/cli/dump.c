/* `albedo dump`: shows a binary file as JSON. */
#include <albedo/serial.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

enum { FIRST_CAPACITY = 1 << 16, MAX_DEPTH = 1000 };

/* Stops early at text: only a binary file starts with this byte. */
static bool read_all(FILE *file, alb_bytes *input) {
  do {
    input->capacity = input->capacity ? 2 * input->capacity : FIRST_CAPACITY;
    char *data = realloc(input->data, input->capacity);
    if (!data) return false;
    input->data = data;
    input->size += fread(data + input->size, 1, input->capacity - input->size, file);
  } while (input->size == input->capacity && input->data[0] == '\x89');
  return !ferror(file);
}

static int fail(const char *path, const char *why) {
  fprintf(stderr, "albedo: %s: %s\n", path, why);
  return STATUS_FAILED;
}

/* The program that wrote it may have raised the limits. */
static int show(const char *path, const alb_bytes *input) {
  alb_serial_options options = {
      .max_size = SIZE_MAX, .max_depth = MAX_DEPTH, .max_count = SIZE_MAX};
  alb_registry *registry = alb_registry_create(NULL, NULL);
  if (!registry) return fail(path, strerror(ENOMEM));
  alb_bytes json;
  alb_error error;
  int status = STATUS_OK;
  if (alb_dump(registry, input->data, input->size, &options, &json, &error))
    status = fail(path, error.message);
  else if (fwrite(json.data, 1, json.size, stdout) != json.size || fflush(stdout))
    status = fail("standard output", strerror(errno));
  alb_bytes_free(registry, &json);
  alb_registry_destroy(registry);
  return status;
}

int dump_file(const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file) return fail(path, strerror(errno));
  platform_read_bytes(file);
  alb_bytes input = {0};
  int status = read_all(file, &input) ? show(path, &input) : fail(path, strerror(errno));
  if (file != stdin) fclose(file);
  free(input.data);
  return status;
}
