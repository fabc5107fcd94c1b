/// Copies to the first GPU, on to the last, and back. The status is 0 if the data survived.
int round_trip(bool gpu_optional);

// Any argument makes having no GPU a valid answer.
int main(int argc, char** /*argv*/) { return round_trip(argc > 1); }
