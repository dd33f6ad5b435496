"""Our declarations beside DLPack's own header, which PyTorch ships."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).parents[3]
FOLDERS = Path(torch.__file__).parent / "include", Path(sys.prefix) / "include"  # PyPI's, conda's
THEIRS = "#include <ATen/dlpack.h>\n"
OURS = "#include <mirrored/dlpack.h>\n"

USE = """
MirroredStatus back(MirroredArray *x, DLManagedTensorVersioned *given, DLManagedTensor **made) {
  mirrored_array_from_dlpack(0, given, MIRRORED_DLPACK_EXCLUSIVE | MIRRORED_DLPACK_COPY, 0, &x);
  return mirrored_array_to_dlpack_legacy(x, MIRRORED_HOST, MIRRORED_WRITE, 0, made);
}
"""

MEMBERS = {
    ("Tensor", "DLTensor"): "data ndim shape strides byte_offset place.type=device.device_type "
    "place.id=device.device_id type.code=dtype.code type.bits=dtype.bits type.lanes=dtype.lanes",
    ("LegacyTensor", "DLManagedTensor"): "tensor=dl_tensor manager=manager_ctx deleter",
    ("VersionedTensor", "DLManagedTensorVersioned"): "major=version.major minor=version.minor "
    "manager=manager_ctx deleter flags tensor=dl_tensor",
}
CONSTANTS = """TENSOR_MAJOR_VERSION=DLPACK_MAJOR_VERSION PLACE_CPU=kDLCPU PLACE_CUDA=kDLCUDA
PLACE_CUDA_PINNED=kDLCUDAHost PLACE_OPENCL=kDLOpenCL PLACE_ROCM_PINNED=kDLROCMHost
PLACE_CUDA_MANAGED=kDLCUDAManaged CODE_INT=kDLInt CODE_UINT=kDLUInt CODE_FLOAT=kDLFloat
CODE_BFLOAT=kDLBfloat CODE_COMPLEX=kDLComplex CODE_BOOL=kDLBool
TENSOR_READ_ONLY=DLPACK_FLAG_BITMASK_READ_ONLY TENSOR_IS_COPIED=DLPACK_FLAG_BITMASK_IS_COPIED"""


def check_compiles(source, language="c"):
    command = ["cc", "-fsyntax-only", "-Wall", "-Werror", f"-I{ROOT}/include", f"-I{ROOT}/src"]
    command += [f"-idirafter{folder}" for folder in FOLDERS]
    subprocess.run([*command, "-x", language, "-"], input=source, text=True, check=True)


def pairs(text):
    return [(word.split("=")[0], word.split("=")[-1]) for word in text.split()]


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_public_header_works_before_and_after_dlpack_s(language):
    check_compiles(OURS + THEIRS + USE, language)
    check_compiles(THEIRS + OURS + USE, language)


def test_the_library_s_layout_and_numbers_are_dlpack_s():
    same = [(f"(int){ours}", f"(int){theirs}") for ours, theirs in pairs(CONSTANTS)]
    for (ours, theirs), members in MEMBERS.items():
        for a, b in pairs(members):
            same.append((f"offsetof({ours}, {a})", f"offsetof({theirs}, {b})"))
            same.append((f"sizeof((({ours} *)0)->{a})", f"sizeof((({theirs} *)0)->{b})"))
    tags = "DLManagedTensor", "DLManagedTensorVersioned"
    check_compiles(
        "".join(f"#define {tag} Our{tag}\n" for tag in tags)
        + '#include "dlpack/abi.h"\n'
        + "".join(f"#undef {tag}\n" for tag in tags)
        + THEIRS
        + "".join(f'_Static_assert({a} == {b}, "{a}");\n' for a, b in same)
    )
