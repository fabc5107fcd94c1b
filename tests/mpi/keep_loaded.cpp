// Open MPI unloads its plugins in MPI_Finalize. The thread sanitizer aborts if a library named by a
// called_from_lib suppression is unloaded, and leak reports lose their symbols.
extern "C" int dlclose(void* /*library*/) { return 0; }
