# rattler-build build --recipe recipe --output-dir build/conda
context:
  version: 0.3.0 # The test packaging.conda compares it with include/gpuferry/version.hpp.
  # The level of optimisation is left to CXXFLAGS, where conda's compiler puts -O2.
  cmake_options: -GNinja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG
  no_extras: -DGPUFERRY_BUILD_TESTS=OFF -DGPUFERRY_BUILD_BENCHMARKS=OFF -DGPUFERRY_BUILD_EXAMPLES=OFF

recipe:
  name: gpuferry
  version: ${{ version }}

source:
  path: ..
  filter:
    - CMakeLists.txt
    - LICENSE
    - README.md
    - cmake/**
    - include/**
    - pyproject.toml
    - python/**
    - src/**
    - tests/sim/control.hpp
    - tools/**

# Nothing is compiled by nvcc, but CMake finds the toolkit by it. So it is a host requirement, which
# also makes the toolkit's paths in gpuferry.pc those of the environment.
outputs:
  - package:
      name: libgpuferry
    build:
      script:
        - cmake -B build $CMAKE_ARGS ${{ cmake_options }} ${{ no_extras }} -DCUDAToolkit_ROOT=$PREFIX
          -DBUILD_SHARED_LIBS=ON -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared
        - cmake --build build
        - cmake --install build
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake
        - ninja
      host:
        - cuda-version ${{ cuda }}.*
        - cuda-cudart-dev
        - cuda-nvcc-impl
      run:
        - cuda-cudart-dev
        - cuda-nvcc-impl
      run_exports:
        - ${{ pin_subpackage("libgpuferry", upper_bound="x.x") }}
    tests:
      - package_contents:
          include: [gpuferry/gpuferry.hpp, gpuferry/gpuferry.h]
          lib: [gpuferry_c]
          files: [share/cmake/gpuferry/gpuferry-config.cmake, lib/pkgconfig/gpuferry.pc]
    about:
      summary: The headers, the C library and the CMake package of gpuferry

  # gpuferry-report holds NVIDIA's static runtime, so the tools go beside any version of CUDA.
  - package:
      name: gpuferry-tools
    build:
      script:
        - cmake -B build $CMAKE_ARGS ${{ cmake_options }} ${{ no_extras }} -DCUDAToolkit_ROOT=$PREFIX
          -DGPUFERRY_BUILD_TOOLS=ON -DGPUFERRY_BUILD_C=OFF
        - cmake --build build --parallel $CPU_COUNT
        - cmake --install build --component run
        - cmake --install build --component report
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake
        - ninja
      host:
        - cuda-version ${{ cuda }}.*
        - cuda-nvcc-impl
      ignore_run_exports:
        by_name: [cuda-cudart, cuda-version]
    tests:
      - script:
          - gpuferry-run grep -q libgpuferry_run.so /proc/self/maps
          - gpuferry-report --help
    about:
      summary: gpuferry-run and gpuferry-report
      license: MIT AND LicenseRef-NVIDIA-End-User-License-Agreement

  # One build serves Python 3.12 and later. It needs only the driver.
  - package:
      name: gpuferry
    build:
      python:
        version_independent: true
      script:
        - export CMAKE_ARGS="$CMAKE_ARGS ${{ cmake_options }} -DCUDAToolkit_ROOT=$PREFIX"
        - $PYTHON -m pip install . --no-deps --no-build-isolation
          -C cmake.define.GPUFERRY_PYTHON_DLPACK=$PREFIX/include
          -C build.targets=_native -C install.components=module
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake
        - ninja
      host:
        - cuda-version ${{ cuda }}.*
        - cuda-nvcc-impl
        - dlpack >=1.3
        - nanobind >=2.12
        - pip
        - python 3.12.*
        - python-abi3
        - scikit-build-core >=0.10
      run:
        - python
        - ${{ pin_subpackage("gpuferry-tools", exact=True) }}
      ignore_run_exports:
        by_name: [cuda-cudart, cuda-version]
    tests:
      - python:
          imports: [gpuferry]
    about:
      summary: Moves tensors between GPUs and the host at the speed of the link

about:
  license: MIT
  license_file: LICENSE
