#!/usr/bin/env bash
# install.sh <python> <folder>: builds a wheel from a git URL, installs it in <folder>/site, and uses
# it from there with no framework, and with a GPU or without.
set -euo pipefail
python=$1
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
rm -rf "$2"
mkdir -p "$2/repository"
cd "$2"

# A repository of the files as they are now, which may not be committed.
cp -r "$source"/{CMakeLists.txt,LICENSE,README.md,pyproject.toml,cmake,include,python,src} repository
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
git=(git -C repository -c user.name=test -c user.email=test@localhost -c init.defaultBranch=main)
"${git[@]}" init --quiet
"${git[@]}" add .
"${git[@]}" commit --quiet --message Release

pip=("$python" -m pip --quiet --disable-pip-version-check)
"${pip[@]}" wheel --no-build-isolation --no-index --no-cache-dir --wheel-dir . "git+file://$PWD/repository"
"${pip[@]}" install --no-index --target site gpuferry-*.whl
rm -rf repository

[[ -e site/gpuferry/py.typed && -e site/gpuferry/_native.pyi && ! -e site/include ]]
if ldd site/gpuferry/_native*.so | grep -E 'libcuda|nvidia'; then exit 1; fi
"$source/tests/python/check_exports.sh" site/gpuferry/_native*.so
export PYTHONPATH=$PWD/site
"$python" -S -m gpuferry --version | grep -E '^gpuferry [0-9]+\.[0-9]+\.[0-9]+$'
CUDA_VISIBLE_DEVICES='' "$python" -S - <<'END'
import gpuferry as gf

assert gf.to({"step": 3}, "cpu") == {"step": 3}
for call in (gf.topology, lambda: gf.to(b"data", "cuda"), lambda: gf.copy(bytearray(4), b"data")):
    try:
        call()
    except gf.Error as error:
        assert "driver" in str(error) or "GPU" in str(error), error
    else:
        raise SystemExit("a call that needs a GPU did not raise")
END
