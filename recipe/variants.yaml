# Choose others on the command line, as with --variant cuda=13.0.
cuda: ["12.9"]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
