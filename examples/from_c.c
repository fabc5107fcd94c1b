/* Uploads a matrix from ordinary memory, and downloads one of its columns. */
#include <gpuferry/gpuferry.h>

#include <stdio.h>
#include <stdlib.h>

enum { rows = 1024, columns = 1024 };

static void check(gpuferry_status status) {
  if (status != GPUFERRY_SUCCESS) {
    fprintf(stderr, "%s\n", gpuferry_last_error());
    exit(1);
  }
}

int main(void) {
  static int matrix[rows][columns];
  int column[rows];
  void* on_gpu = NULL;
  cudaStream_t stream = NULL;
  if (cudaMalloc(&on_gpu, sizeof matrix) != cudaSuccess ||
      cudaStreamCreate(&stream) != cudaSuccess) {
    fputs("There is no usable GPU.\n", stderr);
    return 1;
  }
  for (int row = 0; row < rows; ++row) {
    matrix[row][7] = row;
  }

  gpuferry_options options = GPUFERRY_INIT(gpuferry_options);
  options.pageable = GPUFERRY_PAGEABLE_ASYNC;
  gpuferry_route route = GPUFERRY_INIT(gpuferry_route);
  check(gpuferry_explain(on_gpu, matrix, sizeof matrix, stream, &options, &route));
  puts(route.reason);
  check(gpuferry_copy(on_gpu, matrix, sizeof matrix, stream, &options));

  const size_t extent = rows;
  const ptrdiff_t pitch = sizeof matrix[0];
  check(gpuferry_copy_strided(column, NULL, (int*)on_gpu + 7, &pitch, &extent, 1, sizeof(int),
                              stream, NULL));

  int intact = 1;
  for (int row = 0; row < rows; ++row) {
    intact = intact && column[row] == row;
  }
  puts(intact ? "The column arrived intact." : "The column arrived WRONG.");
  cudaStreamDestroy(stream);
  cudaFree(on_gpu);
  return intact ? 0 : 1;
}
